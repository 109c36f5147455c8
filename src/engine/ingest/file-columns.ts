import type { Column, ColumnType } from '../../contract/columns.ts'
import { partitionsOf } from '../../contract/partitions.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { MAX_EXAMPLES } from '../columns/evidence.ts'
import { distinctNames } from '../columns/names.ts'
import { isRealDate, SECONDS_PER_DAY } from '../columns/times.ts'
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
  if (kind === 'integer') return Number(text)
  return kind === 'date'
    ? Date.parse(text) / 1000 / SECONDS_PER_DAY
    : Date.parse(`${text.replace(' ', 'T')}Z`) * 1000
}

const isInteger = (text: string): boolean => /^(0|-?[1-9]\d{0,14})$/.test(text)
const isDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && isRealDate(...(text.split('-').map(Number) as [number, number, number]))

interface Wanted extends Pick<Column, 'name' | 'reason' | 'isPartition'>, Pick<ColumnType, 'kind'> {
  texts: FileColumn['texts']
}

/** Those that only the names of the files' folders hold. Files of one folder are taken as they are. */
function partitionColumns(files: InputFile[], taken: string[]): Wanted[] {
  if (!files.some(({ name }) => partitionsOf(name).size > 0)) return []
  // A name lacks the folders that hold all the files, and the path of an object's copy need not be like its name.
  const ofFiles = files.map(
    ({ source, name }) => new Map([...partitionsOf(source.path), ...partitionsOf(name)]),
  )
  const own = new Set(taken.map((name) => name.toLowerCase()))
  const names = [...new Set(ofFiles.flatMap((partitions) => [...partitions.keys()]))]
  return names.flatMap((name) => {
    if (own.has(name.toLowerCase())) return []
    const texts = ofFiles.map((partitions) => partitions.get(name) ?? null)
    const values = texts.filter((text) => text !== null)
    const kind = values.every(isInteger) ? 'integer' : values.every(isDate) ? 'date' : 'text'
    return {
      name,
      kind,
      texts,
      isPartition: true,
      reason: 'It is in the names of the folders that hold the files.',
    }
  })
}

/** Those of partitions and those that the options ask for, named so as not to clash with `taken`. */
export function fileColumns(files: InputFile[], options: ReadOptions, taken: string[]): FileColumn[] {
  const hasClock = files.some(({ date }) => date && date.length > DAY_LENGTH)
  const startOf = (date: string): string =>
    (date + FIRST_MOMENT.slice(date.length)).slice(0, hasClock ? undefined : DAY_LENGTH)
  const asked = [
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
  ].flatMap(({ isWanted, textOf, ...column }) => (isWanted ? { ...column, texts: files.map(textOf) } : []))
  const wanted: Wanted[] = [...partitionColumns(files, taken), ...asked]
  const names = distinctNames([...taken, ...wanted.map(({ name }) => name)]).slice(taken.length)
  return wanted.map(({ kind, reason, texts, isPartition }, index) => {
    const name = names[index]
    const examples = [...new Set(texts)].filter((text) => text !== null).slice(0, MAX_EXAMPLES)
    return {
      column: {
        name,
        sourceName: name,
        type: { kind },
        reason,
        examples,
        missingMarkers: [],
        isAdded: true,
        isPartition,
      },
      texts,
    }
  })
}
