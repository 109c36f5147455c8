import type { Series } from '../charts/plot.ts'
import { plural } from '../ui/format.ts'

/** A series that counts `noun`s. */
export function countSeries(noun: string, shape: Series['shape'], color: string, values: number[]): Series {
  const name = `${noun[0].toUpperCase()}${noun.slice(1)}s`
  return { name, shape, color, values, describe: (index) => plural(values[index], noun) }
}
