import { counted } from './count-words.ts'
import { READ_AS } from './recipe.ts'
import { DATE_PARTS, type Measure, type Step, type StepKind, type StepOf, type TableRef } from './steps.ts'
import type { Filter } from './view.ts'

export const OPERATORS: Record<Filter['op'], string> = {
  contains: 'contains',
  '=': 'is',
  '!=': 'is not',
  '<': 'is less than',
  '<=': 'is at most',
  '>': 'is more than',
  '>=': 'is at least',
  between: 'is between',
  in: 'is one of',
  'not-in': 'is none of',
  missing: 'is missing',
  present: 'is not missing',
}

const MOST_LISTED = 4
const LONGEST_TEXT = 80

/** Such as `a, b and c`, or `a, b, c and 7 more`. */
export function listed(items: string[], joint = 'and'): string {
  const shown =
    items.length > MOST_LISTED
      ? [...items.slice(0, MOST_LISTED - 1), `${items.length - MOST_LISTED + 1} more`]
      : items
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} ${joint} ${shown.at(-1)}` : (shown[0] ?? '…')
}

function short(text: string): string {
  const line = text.replace(/\s*[\r\n]\s*/g, ' ')
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT)}…` : line
}

/** What is yet to be filled in shows as an ellipsis. */
const named = (name = ''): string => short(name) || '…'
const quoted = (text: string): string => `“${short(text)}”`
const valueWords = (value: string | null): string =>
  value === null ? 'missing' : /^([+-]?[\d.][\d.: -]*|true|false)$/.test(value) ? value : quoted(value)

function conditionWords(filter: Filter): string {
  const start = `${named(filter.column)} ${OPERATORS[filter.op]}`
  if (filter.op === 'between')
    return `${start} ${valueWords(filter.from)} and ${filter.closed ? '' : 'under '}${valueWords(filter.to)}`
  if ('values' in filter) return `${start} ${listed(filter.values.map(valueWords), 'or')}`
  return 'value' in filter ? `${start} ${valueWords(filter.value)}` : start
}

function measureWords({ of, column, at }: Measure): string {
  if (of === 'count' && !column) return 'count of rows'
  const words: Partial<Record<Measure['of'], string>> = {
    distinct: 'count of different',
    quantile: `${at} quantile of`,
    min: 'minimum of',
    max: 'maximum of',
    stddev: 'standard deviation of',
  }
  return `${words[of] ?? `${of} of`} ${named(column)}`
}

export const tableName = ({ source }: TableRef): string =>
  source.query?.name ?? source.category?.name ?? named((source.member ?? source.path).split(/[\\/]/).at(-1))

function dateWords(part: keyof typeof DATE_PARTS): string {
  const [label] = DATE_PARTS[part].split(',')
  return part === 'week' ? label : label.toLowerCase()
}

const WORDS: { [Kind in StepKind]: (step: StepOf<Kind>) => string } = {
  choose: ({ columns }) => `Keep only ${listed(columns)}`,
  drop: ({ columns }) => `Remove ${listed(columns)}`,
  rename: ({ names }) =>
    `Rename ${listed(names.map(({ column, name }) => `${named(column)} to ${named(name)}`))}`,
  filter({ conditions, expression, any, exclude }) {
    const tests = [...conditions.map(conditionWords), ...(expression ? [short(expression)] : [])]
    return `${exclude ? 'Remove' : 'Keep'} rows where ${listed(tests, any ? 'or' : 'and')}`
  },
  sort: ({ by }) =>
    `Sort by ${listed(
      by.map(({ column, descending }) => named(column) + (descending ? ' descending' : '')),
      'then',
    )}`,
  type: ({ column, to }) =>
    `Change ${named(column)} to ${READ_AS[to].replace(/^./, (first) => first.toLowerCase())}`,
  missing({ columns, values, patterns = [] }) {
    const spellings = [...values.map(valueWords), ...patterns.map((pattern) => `/${short(pattern)}/`)]
    return `Treat ${listed(spellings)} as missing in ${listed(columns)}`
  },
  fill({ column, from, value = '' }) {
    const filling = {
      value: valueWords(value),
      column: named(value),
      previous: 'the value before',
      mean: 'its mean',
      median: 'its median',
    }
    return `Fill missing ${named(column)} with ${filling[from]}`
  },
  replace: ({ column, match, find, replacement }) =>
    `Replace ${match === 'pattern' ? `/${short(find)}/` : valueWords(find)} with ${valueWords(replacement)} ` +
    `${match === 'whole' ? 'in' : 'within'} ${named(column)}`,
  split: ({ column, separator, into }) =>
    `Split ${named(column)} at ${quoted(separator)} into ${into.length > 0 ? listed(into) : 'a list'}`,
  trim: ({ columns, letterCase }) => `Trim ${listed(columns)}${letterCase ? `, in ${letterCase} case` : ''}`,
  extract: ({ column, pattern, name }) =>
    `Extract /${short(pattern)}/ from ${named(column)} as ${named(name)}`,
  compute: ({ name, expression }) => `Compute ${named(name)} as ${named(expression)}`,
  'date-part': ({ column, part, name, timeZone }) =>
    `Take the ${dateWords(part)} of ${named(column)}${timeZone ? ` in ${timeZone}` : ''} as ${named(name)}`,
  'make-date': ({ year, month, day, name }) =>
    `Make a date of ${listed([year, month, day].map(named))} as ${named(name)}`,
  'unix-time': ({ column, unit, name }) =>
    `Read ${named(column)} as Unix ${unit}${name === column ? '' : ` into ${named(name)}`}`,
  clock: ({ column, name, date }) =>
    `Read ${named(column)} as an hhmm time${date ? ` on ${date}` : ''}${name === column ? '' : ` into ${named(name)}`}`,
  group({ by, measures, keepRows }) {
    const figures = listed(measures.map(measureWords))
    if (keepRows) return `Add to each row the ${figures}${by.length > 0 ? ` for its ${listed(by)}` : ''}`
    if (by.length === 0) return `Take the ${figures}`
    return `Group by ${listed(by)}${measures.length > 0 ? `: ${figures}` : ''}`
  },
  pivot: ({ by, column, measure }) =>
    `Pivot ${named(column)} into columns${by.length > 0 ? `, by ${listed(by)}` : ''}: ${measureWords(measure)}`,
  join({ table, how, on }) {
    const keys = on.map(({ left, right }) =>
      left === right ? named(left) : `${named(left)} = ${named(right)}`,
    )
    const match = `${tableName(table)} on ${listed(keys)}`
    const kept = { left: '', inner: ', keeping matches', full: ', keeping all rows of both' }
    return how === 'anti' ? `Keep rows with no match in ${match}` : `Join ${match}${kept[how]}`
  },
  append: ({ table }) => `Append the rows of ${tableName(table)}`,
  distinct: ({ columns }) =>
    columns.length > 0 ? `Keep the first row for each ${listed(columns)}` : 'Remove duplicate rows',
  sample: ({ size, unit }) => `Sample ${unit === 'rows' ? counted(size, 'row') : `${size}% of the rows`}`,
  limit: ({ rows }) => `Keep the first ${counted(rows, 'row')}`,
  flatten: ({ column }) => `Flatten ${named(column)} into columns`,
  unnest: ({ column }) => `Unnest ${named(column)} into rows`,
  recode: ({ columns }) => `Recode ${listed(columns)} as integers`,
  previous: ({ by, order, columns }) =>
    `Add ${listed(columns.map(({ column }) => named(column)))} from the previous row` +
    (by.length > 0 ? ` with the same ${listed(by)}` : '') +
    (order.length > 0 ? `, in order of ${listed(order)}` : ''),
}

/** One line that stands by itself, such as `Keep rows where Origin is “JFK”`. It does not tell if the step is off. */
export const describeStep = (step: Step): string => (WORDS[step.kind] as (step: Step) => string)(step)
