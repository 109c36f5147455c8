// The one place where names, values and paths become Spark's SQL. Sessions pin the settings that this relies on.

export const sparkName = (name: string): string => `\`${name.replaceAll('`', '``')}\``

export const sparkText = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`

/** Spark reads every path as a pattern. This one matches only the path itself. */
export const sparkPattern = (path: string): string => path.replace(/[\\*?[\]{}]/g, '\\$&')

/** A file or a folder of files, as it stands after FROM. `path` has its scheme, as in `file:/data/posts`. */
export const sparkFiles = (format: 'parquet' | 'orc' | 'text' | 'binaryFile', path: string): string =>
  `${format}.${sparkName(sparkPattern(path))}`
