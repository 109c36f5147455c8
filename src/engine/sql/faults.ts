import { clusterLabel } from '../../contract/cluster.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import type { NamedTable } from '../../contract/sql.ts'

const MAX_ADVICE = 400

/** DuckDB counts a place in bytes, and gives 2^64 - 1 where it has none. */
export function placeIn(sql: string, byte?: number | string): number | undefined {
  const bytes = Buffer.from(sql)
  return Number(byte) <= bytes.length ? bytes.toString('utf8', 0, Number(byte)).length : undefined
}

export const sentence = (text: string): string => text[0].toUpperCase() + text.slice(1).replace(/[.!]?$/, '.')

interface Reported {
  exception_type: string
  exception_message: string
  position?: string
}

/** Words an error that DuckDB has reported as JSON. Others are left as they are. */
export function queryFault(error: unknown, sql: string): unknown {
  const { kind, message } = toFailure(error)
  const json = /^(?:[\w ]+: )?(\{"exception_type".*)/s.exec(message)?.[1]
  if (!json) return error
  const { exception_type: type, exception_message: text, position } = JSON.parse(json) as Reported
  const [first, ...rest] = text.split('\n').map((line) => line.trim())
  if (kind === 'limit' || type === 'Out of Memory')
    return new SluiceError('limit', 'The query needs more memory than it may have.', {
      advice: 'Ask for fewer rows or columns. Lists and exact quantiles are held in memory.',
    })
  // A list of every form of a function would bury the point.
  const advice = rest.join(' ').replace('Candidate bindings:', 'Similar names:').trim()
  return new SluiceError(type === 'IO' ? 'damaged' : 'usage', first, {
    advice: advice.length <= MAX_ADVICE ? advice || undefined : undefined,
    position: placeIn(sql, position),
  })
}

/** For a table that is not where the query runs. */
export function elsewhere({ name, source: { cluster } }: NamedTable): SluiceError {
  const place = cluster ? `the cluster at ${clusterLabel(cluster)}` : 'this computer'
  return new SluiceError('usage', `The table ${name} is on ${place}, and the query does not run there.`, {
    advice: 'Run the query there, or open the table where the query runs.',
  })
}

/** For a table whose steps fail. A place in their SQL is none in the query. */
export function inTable({ name }: NamedTable, error: unknown): SluiceError {
  const { kind, message, advice } = toFailure(error)
  return new SluiceError(kind, `In ${name}: ${message}`, { advice })
}
