import type { CategorySettings } from '../../contract/catalog.ts'
import { SluiceError } from '../../contract/errors.ts'
import { plainCopy } from '../../contract/plain-copy.ts'
import { type ColumnOptions, READ_AS, type ReadOptions } from '../../contract/recipe.ts'

/** Fails if the value, found at `where`, has the wrong shape. */
export type Check = (value: unknown, where: string) => void

function must(wanted: string, fits: (value: unknown) => boolean): Check {
  return (value, where) => {
    if (!fits(value)) throw new SluiceError('usage', `${where || 'the whole'} must be ${wanted}.`)
  }
}

export const text: Check = must('text', (value) => typeof value === 'string')
export const count: Check = must('a whole number', (value) => Number.isInteger(value) && Number(value) >= 0)
const flag = must('true or false', (value) => typeof value === 'boolean')
const object = must('an object', (value) => typeof value === 'object' && !!value && !Array.isArray(value))
const oneOf = (...choices: string[]): Check =>
  must(`one of ${choices.join(' ')}`, (value) => choices.includes(value as string))

export function listOf(check: Check): Check {
  return (value, where) => {
    must('a list', Array.isArray)(value, where)
    ;(value as unknown[]).forEach((item, index) => check(item, `${where}[${index}]`))
  }
}

export function byName(check: Check): Check {
  return (value, where) => {
    object(value, where)
    for (const [name, item] of Object.entries(value as object)) check(item, `${where}.${name}`)
  }
}

/** An unknown key is refused, since a misspelled setting would otherwise do nothing, silently. */
export function shape<Shape>(checks: Record<keyof Shape, Check>, required: (keyof Shape)[] = []): Check {
  return (value, where) => {
    object(value, where)
    const given = value as Record<string, unknown>
    for (const key of new Set([...(required as string[]), ...Object.keys(given)])) {
      const place = where ? `${where}.${key}` : key
      if (!Object.hasOwn(checks, key)) throw new SluiceError('usage', `${place} is not a known setting.`)
      checks[key as keyof Shape](given[key], place)
    }
  }
}

const columnOptions = shape<ColumnOptions>({
  readAs: oneOf(...Object.keys(READ_AS)),
  misfits: oneOf('missing', 'set-aside'),
  missing: listOf(text),
  decimalMark: oneOf('.', ','),
  dateOrder: oneOf('month-first', 'day-first'),
  dateFormat: text,
  timeZone: text,
  leaveOut: flag,
})

export const readOptions: Check = shape<ReadOptions>({
  encoding: text,
  delimiter: text,
  quote: text,
  escape: text,
  skipLines: count,
  headerRows: count,
  skipRows: count,
  skipLastRows: count,
  names: listOf(text),
  recordPath: text,
  rowElement: text,
  metadataOnly: flag,
  nested: flag,
  readerSchema: text,
  fileColumn: flag,
  fileDateColumn: flag,
  columns: byName(columnOptions),
})

export const categorySettings: Check = shape<CategorySettings>({ read: readOptions, dateColumn: text }, [
  'read',
])

/** Without the keys that say nothing, so that options that mean the same are equal. */
export function plainOptions(options: ReadOptions): ReadOptions {
  const { columns = {}, ...rest }: ReadOptions = plainCopy(options)
  const chosen = Object.entries(columns).filter(([, column]) => Object.keys(column).length > 0)
  return chosen.length > 0 ? { ...rest, columns: Object.fromEntries(chosen) } : rest
}

/** The settings as they are saved. */
export function checkedSettings({ read, dateColumn }: CategorySettings): CategorySettings {
  const settings = { read: plainOptions(read), ...(dateColumn && { dateColumn }) }
  categorySettings(settings, 'settings')
  return settings
}
