import { capitalised } from '../../contract/text.ts'
import type { Series } from '../charts/plot.ts'
import { counted } from '../ui/format.ts'

/** A series that counts `noun`s. */
export function countSeries(noun: string, shape: Series['shape'], color: string, values: number[]): Series {
  const name = `${capitalised(noun)}s`
  return { name, shape, color, values, describe: (index) => counted(values[index], noun) }
}
