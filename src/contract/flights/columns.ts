import { type Column, type ScalarKind, typeLabel } from '../columns.ts'
import type { PlaneColumns } from '../flights.ts'
import type { Step } from '../steps.ts'

const SORTS = {
  whole: { kinds: ['integer'], words: 'whole numbers', sql: 'BIGINT' },
  minutes: { kinds: ['integer', 'float', 'decimal'], words: 'numbers', sql: 'BIGINT' },
  clock: { kinds: ['integer', 'float', 'text'], words: 'hhmm numbers', sql: 'BIGINT' },
  flag: { kinds: ['integer', 'float', 'boolean'], words: '0 or 1', sql: 'BIGINT' },
  code: { kinds: ['text'], words: 'text', sql: 'VARCHAR' },
} satisfies Record<string, { kinds: ScalarKind[]; words: string; sql: string }>

/** The Data Expo columns that the report reads. */
const FIELDS = {
  Year: SORTS.whole,
  Month: SORTS.whole,
  DayofMonth: SORTS.whole,
  DayOfWeek: SORTS.whole,
  CRSDepTime: SORTS.clock,
  CRSArrTime: SORTS.clock,
  UniqueCarrier: SORTS.code,
  TailNum: SORTS.code,
  ArrDelay: SORTS.minutes,
  DepDelay: SORTS.minutes,
  Origin: SORTS.code,
  Dest: SORTS.code,
  Cancelled: SORTS.flag,
  CancellationCode: SORTS.code,
  Diverted: SORTS.flag,
  CarrierDelay: SORTS.minutes,
  WeatherDelay: SORTS.minutes,
  NASDelay: SORTS.minutes,
  SecurityDelay: SORTS.minutes,
  LateAircraftDelay: SORTS.minutes,
}
export type Field = keyof typeof FIELDS

export const DATE_FIELDS: Field[] = ['Year', 'Month', 'DayofMonth']
const TELLTALES: Field[] = [...DATE_FIELDS, 'CRSDepTime', 'DepDelay', 'ArrDelay', 'Origin', 'Dest']
const TAIL_NAME = /^(tail(num|number|no)?|nnumber|reg|registration)$/
const BUILT_NAME = /^(year(mfr|built|manufactured)?|(mfr|build|built|manufactured?)year|built)$/

const plain = (name: string): string => name.toLowerCase().replace(/[\s_.-]/g, '')

/** By its name now, or else by the one that it was read under. */
function columnNamed(columns: Column[], fits: (name: string) => boolean): Column | undefined {
  return (
    columns.find(({ name }) => fits(plain(name))) ?? columns.find(({ sourceName }) => fits(plain(sourceName)))
  )
}

const columnFor = (columns: Column[], field: Field): Column | undefined =>
  columns.find(({ name }) => name === field) ?? columnNamed(columns, (name) => name === plain(field))

export const isFlights = (columns: Column[]): boolean => TELLTALES.every((field) => columnFor(columns, field))

/** Whichever of them its names give away. */
export const planeColumnsIn = (columns: Column[]): Partial<PlaneColumns> => ({
  tail: columnNamed(columns, (name) => TAIL_NAME.test(name))?.sourceName,
  built: columnNamed(columns, (name) => BUILT_NAME.test(name))?.sourceName,
})

/** Why a field cannot be used, if it cannot. */
export function fieldProblem(columns: Column[], field: Field): string | undefined {
  const column = columnFor(columns, field)
  if (!column) return `There is no column ${field}.`
  const { name, type } = column
  if (type.kind === 'empty') return `${name} is missing in every row.`
  const { kinds, words } = FIELDS[field]
  if (!type.listDepth && kinds.some((kind) => kind === type.kind)) return undefined
  return `${name} is of type ${typeLabel(type)}, and should hold ${words}. Change its type.`
}

/** Steps that leave just these fields, under their usual names. One that cannot be used is missing throughout. */
export function take(columns: Column[], fields: Field[]): Step[] {
  const wanted = [...new Set(fields)]
  const lacking = wanted.filter((field) => fieldProblem(columns, field))
  const found = wanted
    .filter((name) => !lacking.includes(name))
    .map((name) => ({ column: columnFor(columns, name)!.name, name }))
  const names = found.filter(({ column, name }) => column !== name)
  return [
    { kind: 'choose', columns: found.map(({ column }) => column) },
    ...(names.length > 0 ? [{ kind: 'rename' as const, names }] : []),
    ...lacking.map((name): Step => ({ kind: 'compute', name, expression: `NULL::${FIELDS[name].sql}` })),
  ]
}
