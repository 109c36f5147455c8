import { SluiceError, toFailure } from '../../contract/errors.ts'
import type { StepSettings } from '../../contract/steps.ts'
import { quoteText } from '../query/sql.ts'
import { columnOf, columnsOf, type Frame, valueOf } from './frame.ts'
import type { Scope } from './scope.ts'

const SPACE = String.raw`[\s\pZ\x{FEFF}]+`

/** RE2 leaves a text as it is if the replacement cannot be used. With an empty choice added, any pattern matches. */
async function takes(scope: Scope, pattern: string, replacement: string): Promise<boolean> {
  const probe = `SELECT regexp_replace('', ${quoteText(`|${pattern}`)}, ${quoteText(`x${replacement}`)}) != ''`
  return scope.ask([], probe).then(
    ([[isReplaced]]) => Boolean(isReplaced),
    () => false,
  )
}

/** The pattern as SQL. */
export async function checkedPattern(scope: Scope, pattern: string, replacement = ''): Promise<string> {
  if (!pattern) throw new SluiceError('usage', 'The pattern is empty.')
  await scope.ask([], `SELECT regexp_matches('', ${quoteText(pattern)})`).catch((error) => {
    const fault = toFailure(error).message.replace(/^[\w ]+ Error: /, '')
    throw new SluiceError('usage', `“${pattern}” is not a regular expression: ${fault}.`)
  })
  if (await takes(scope, pattern, replacement)) return quoteText(pattern)
  throw new SluiceError(
    'usage',
    `The replacement “${replacement}” names a group that the pattern does not have.`,
    {
      advice: String.raw`\1 is the first group in brackets, and \\ is a backslash.`,
    },
  )
}

export function split(
  scope: Scope,
  frame: Frame,
  { column, separator, into }: StepSettings['split'],
): Promise<Frame> {
  const text = valueOf(columnOf(frame, column), 'text')
  if (!separator) throw new SluiceError('usage', 'The separator is empty.')
  const parts = `string_split(${text}, ${quoteText(separator)})`
  if (into.length === 0) return scope.withColumns(frame, [[column, parts]])
  const rest = `CASE WHEN len(${parts}) >= ${into.length} THEN array_to_string(${parts}[${into.length}:], ${quoteText(separator)}) END`
  scope.tell(
    [frame],
    `${frame.name} WHERE len(${parts}) < ${into.length}`,
    'value',
    (many) => `Found fewer than ${into.length} parts in ${many}.`,
  )
  scope.tell(
    [frame],
    `${frame.name} WHERE len(${parts}) > ${into.length}`,
    'value',
    (many) => `Found more parts in ${many}, and left them in ${into.at(-1)}.`,
  )
  return scope.withColumns(
    frame,
    into.map((name, index) => [name, index < into.length - 1 ? `${parts}[${index + 1}]` : rest]),
  )
}

export function trim(
  scope: Scope,
  frame: Frame,
  { columns, letterCase }: StepSettings['trim'],
): Promise<Frame> {
  const values = columnsOf(frame, columns).map((column): [string, string] => {
    const trimmed = `regexp_replace(${valueOf(column, 'text')}, '^${SPACE}|${SPACE}$', '', 'g')`
    return [column.name, letterCase ? `${letterCase === 'upper' ? 'upper' : 'lower'}(${trimmed})` : trimmed]
  })
  return scope.withColumns(frame, values)
}

export async function extract(
  scope: Scope,
  frame: Frame,
  { column, pattern, name }: StepSettings['extract'],
): Promise<Frame> {
  const both = `${valueOf(columnOf(frame, column), 'text')}, ${await checkedPattern(scope, pattern)}`
  const group = (await takes(scope, pattern, String.raw`\1`)) ? 1 : 0
  scope.tell(
    [frame],
    `${frame.name} WHERE NOT regexp_matches(${both})`,
    'value',
    (many) => `Found no match in ${many}.`,
  )
  return scope.withColumns(frame, [
    [name, `CASE WHEN regexp_matches(${both}) THEN regexp_extract(${both}, ${group}) END`],
  ])
}
