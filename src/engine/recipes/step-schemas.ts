import * as z from 'zod'
import { toFailure } from '../../contract/errors.ts'
import { READ_AS, type ReadOptions, type Source } from '../../contract/recipe.ts'
import {
  AGGREGATES,
  DATE_PARTS,
  JOINS,
  type Measure,
  type Step,
  type StepKind,
  type StepSettings,
  type TableRef,
  UNIX_UNITS,
} from '../../contract/steps.ts'
import type { Filter, SortKey } from '../../contract/view.ts'
import { readOptions } from '../catalog/settings.ts'
import { clusterSchema } from '../cluster/schema.ts'
import { serverSchema } from '../databases/server.ts'
import { count, exactly, type Fields, flag, keyOf, path, share, text, texts } from './checks.ts'

/** They are checked as a category's are. The message goes on from the place of the options. */
const read = z.custom<ReadOptions>().superRefine((value, context) => {
  try {
    readOptions(value, 'read')
  } catch (error) {
    context.addIssue(toFailure(error).message.replace(/^read ?|\.$/g, ''))
  }
})

const queryTable = z.lazy(() => exactly<TableRef & { name: string }>({ name: text, ...TABLE }))

const source = exactly<Source>({
  path: path.or(z.literal('')).default(''),
  member: text.optional(),
  parts: z.array(path).optional(),
  category: exactly<NonNullable<Source['category']>>({
    name: text,
    from: text.optional(),
    to: text.optional(),
  }).optional(),
  query: exactly<NonNullable<Source['query']>>({
    name: text,
    sql: text,
    tables: z.array(queryTable),
    server: z.lazy(() => serverSchema).optional(),
    cluster: z.lazy(() => clusterSchema).optional(),
  })
    .refine(({ server, cluster }) => !(server && cluster), 'cannot run on both a database and a cluster')
    .optional(),
  cluster: z.lazy(() => clusterSchema).optional(),
})
  .refine(({ path, query }) => Boolean(path) !== Boolean(query), 'must have either a path or a query')
  .refine(
    ({ member, parts, category, query }) => [member ?? parts, category, query].filter(Boolean).length <= 1,
    'can be files, a category or a query, but only one of them',
  )
  .refine(({ cluster, query }) => !(cluster && query), 'is a query, so its cluster goes within the query')

export const TABLE: Fields<TableRef> = {
  source,
  read: read.optional(),
  steps: z.array(z.lazy(() => step)).optional(),
}

export const MEASURE: Fields<Measure> = {
  of: keyOf(AGGREGATES),
  column: text.optional(),
  at: share.optional(),
}

export const sortKeys: z.ZodType<SortKey[]> = z.array(
  exactly<SortKey>({ column: text, descending: z.boolean().default(false) }),
)

const [column, name, columns, by] = [text, text, texts, texts]
const table = exactly<TableRef>(TABLE)
const namings = z.array(z.strictObject({ column, name }))
const misfits = z.literal('missing').optional()

const condition: z.ZodType<Filter> = z.discriminatedUnion('op', [
  z.strictObject({ column, op: z.enum(['=', '!=', '<', '<=', '>', '>=', 'contains']), value: text }),
  z.strictObject({ column, op: z.enum(['missing', 'present']) }),
  z.strictObject({ column, op: z.literal('between'), from: text, to: text, closed: z.boolean() }),
  z.strictObject({ column, op: z.enum(['in', 'not-in']), values: z.array(text.nullable()) }),
])

const SETTINGS: { [Kind in StepKind]: Fields<StepSettings[Kind]> } = {
  choose: { columns },
  drop: { columns },
  rename: { names: namings },
  filter: {
    conditions: z.array(condition).default([]),
    expression: text.optional(),
    any: flag,
    exclude: flag,
  },
  sort: { by: sortKeys },
  type: {
    column,
    to: keyOf(READ_AS),
    decimalMark: z.enum(['.', ',']).optional(),
    dateOrder: z.enum(['month-first', 'day-first']).optional(),
    dateFormat: text.optional(),
    timeZone: text.optional(),
    misfits,
  },
  missing: { columns, values: texts, patterns: texts.optional() },
  fill: { column, from: z.enum(['value', 'column', 'previous', 'mean', 'median']), value: text.optional() },
  replace: { column, match: z.enum(['whole', 'part', 'pattern']), find: text, replacement: text },
  split: { column, separator: text, into: texts },
  trim: { columns, letterCase: z.enum(['lower', 'upper']).optional() },
  extract: { column, pattern: text, name },
  compute: { name, expression: text },
  'date-part': { column, part: keyOf(DATE_PARTS), name, timeZone: text.optional() },
  'make-date': { year: column, month: column, day: column, name, misfits },
  'unix-time': { column, unit: z.enum(UNIX_UNITS), name, misfits },
  clock: { column, name, date: column.optional(), misfits },
  group: { by, measures: z.array(exactly<Measure & { name: string }>({ name, ...MEASURE })), keepRows: flag },
  pivot: { by, column, measure: exactly<Measure>(MEASURE) },
  join: {
    table,
    how: keyOf(JOINS),
    on: z.array(z.strictObject({ left: column, right: column })),
    columns: columns.optional(),
  },
  append: { table },
  distinct: { columns },
  sample: { size: z.number().min(0), unit: z.enum(['rows', 'percent']), seed: z.int() },
  limit: { rows: count },
  flatten: { column },
  unnest: { column },
  recode: { columns },
  previous: { by, order: columns, columns: namings },
}

const [first, ...rest] = Object.entries(SETTINGS).map(([kind, fields]) =>
  z.strictObject({ kind: z.literal(kind), disabled: flag, ...fields }),
)
const step = z.discriminatedUnion('kind', [first, ...rest]) as z.ZodType as z.ZodType<Step>
