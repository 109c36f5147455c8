import { resolve } from 'node:path'

/** The paths on a command line, without Chromium's flags. Run from a checkout, the app's folder comes first. */
export function pathArguments(argv: string[], cwd: string, packaged: boolean): string[] {
  const words = argv.slice(1).filter((word) => !word.startsWith('-'))
  return words.slice(packaged ? 0 : 1).map((word) => resolve(cwd, word))
}
