import { fromFailure, toFailure } from '../../contract/errors.ts'

/** How MySQL, SQLite and ClickHouse tell of a name that they do not know. */
const UNKNOWN_NAME =
  /(?:Unknown (?:column|identifier|expression identifier|function)|no such (?:column|table|function)|Missing columns):? ['`"]?([^'`",\s]+)|(?:Table|FUNCTION) '?(?:[^.\s]+\.)?([^'\s]+)'? does(?:n't| not) exist/i
/** Old releases of ClickHouse wrap their words in these. */
const NOISE =
  /Code: \d+, e\.displayText\(\) = DB::Exception: |,? e\.what\(\) = .*| \(line \d+, col \d+\)|(?<=failed at position) \d+|\. Expected one of.*/gs

/** `start` is where the user's query starts in what was `sent`. */
function placeOf(error: unknown, sql: string, sent: string, start: number): number | undefined {
  const { message, position } = ((error as Error).cause ?? error) as { message: string; position?: string }
  // PostgreSQL counts characters from 1.
  if (position) return [...sent].slice(0, Number(position) - 1).join('').length - start
  // ClickHouse counts bytes from 1.
  const byte = /failed at position (\d+)/.exec(message)?.[1]
  if (byte)
    return (
      Buffer.from(`DESCRIBE TABLE (${sent}`).toString('utf8', 0, Number(byte) - 1).length -
      'DESCRIBE TABLE ('.length -
      start
    )
  // MySQL quotes the rest of the statement, or its start.
  const rest = /near '(.*?)(?:\.\.\.)?' at line \d+$/s.exec(message)?.[1]
  if (rest !== undefined) return `${sent} LIMIT 0`.lastIndexOf(rest) - start
  // SQLite quotes one token, which tells the place only if it occurs once.
  const token = /near "(.+)": syntax error/s.exec(message)?.[1]
  const name = token ?? UNKNOWN_NAME.exec(message)?.slice(1).find(Boolean)
  if (!name) return undefined
  const found = [
    ...sql.matchAll(
      new RegExp(
        `${/^\w/.test(name) ? '\\b' : ''}${RegExp.escape(name)}${/\w$/.test(name) ? '\\b' : ''}`,
        'g',
      ),
    ),
  ]
  return token && found.length > 1 ? undefined : found[0]?.index
}

/** Gives a server's refusal its place in the user's query, which was `sent` within another and after a comment. */
export function serverFault(error: unknown, sql: string, sent: string): unknown {
  const failure = toFailure(error)
  if (!(error as Error).cause) return error
  const place = placeOf(error, sql, sent, sent.indexOf('*/') + 2)
  return fromFailure({
    ...failure,
    message: failure.message
      .replace(NOISE, '')
      .replace(/\n(LIMIT \d+\n)?\) q( LIMIT 0)?\)?( FORMAT \w+)?/, '')
      .replace(/\.?$/, '.'),
    position: place === undefined || place < 0 ? undefined : Math.min(place, sql.trimEnd().length),
  })
}
