import type { Column, ColumnType } from '../../contract/columns.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { MAX_EXAMPLES } from '../columns/evidence.ts'
import { distinctNames } from '../columns/names.ts'
import { SECONDS_PER_DAY } from '../columns/times.ts'
import type { InputFile } from './lot.ts'

/** A column that is made of the files' names. */
export interface FileColumn {
  column: Column
  /** One for each file, in the column's text form. */
  texts: (string | null)[]
}

const FIRST_MOMENT = '0000-01-01 00:00:00'
const DAY_LENGTH = 10

/** A value as Parquet counts its type. */
export function storedValue(text: string | null, { kind }: ColumnType): string | number | null {
  if (text === null || kind === 'text') return text
  return kind === 'date'
    ? Date.parse(text) / 1000 / SECONDS_PER_DAY
    : Date.parse(`${text.replace(' ', 'T')}Z`) * 1000
}

/** Those that the options ask for, named so as not to clash with `taken`. */
export function fileColumns(files: InputFile[], options: ReadOptions, taken: string[]): FileColumn[] {
  const hasClock = files.some(({ date }) => date && date.length > DAY_LENGTH)
  const startOf = (date: string): string =>
    (date + FIRST_MOMENT.slice(date.length)).slice(0, hasClock ? undefined : DAY_LENGTH)
  const wanted = [
    {
      isWanted: options.fileColumn,
      name: 'source_file',
      kind: 'text' as const,
      reason: 'Sluice added it: the file that each row came from.',
      textOf: ({ name }: InputFile) => name,
    },
    {
      isWanted: options.fileDateColumn,
      name: 'file_date',
      kind: hasClock ? ('timestamp' as const) : ('date' as const),
      reason: 'Sluice added it: the date in the name of the file that each row came from.',
      textOf: ({ date }: InputFile) => date && startOf(date),
    },
  ].filter(({ isWanted }) => isWanted)
  const names = distinctNames([...taken, ...wanted.map(({ name }) => name)]).slice(taken.length)
  return wanted.map(({ kind, reason, textOf }, index) => {
    const [name, texts] = [names[index], files.map(textOf)]
    const examples = [...new Set(texts)].filter((text) => text !== null).slice(0, MAX_EXAMPLES)
    return {
      column: { name, sourceName: name, type: { kind }, reason, examples, missingMarkers: [], isAdded: true },
      texts,
    }
  })
}
