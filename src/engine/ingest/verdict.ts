import type { Layout, Notice, SetAsideRow } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { NO_RECORD } from '../formats/text-format.ts'
import { counted } from '../text/words.ts'
import type { FinalColumn } from './findings.ts'

export function refuseEmptiness(
  name: string,
  { settings: { recordPath }, recordPaths = [] }: Layout,
  fault?: SetAsideRow,
): never {
  if (!recordPath || recordPath.endsWith(NO_RECORD)) {
    throw new SluiceError('unsupported', `${name}: It is empty.`, {
      advice: 'Choose a file that has at least a header or a record.',
    })
  }
  const cause = fault ? ` Line ${fault.line} does not parse. ${fault.reason}` : ''
  const advice = `Choose another record path${recordPaths.length > 0 ? `, such as ${recordPaths[0]}` : ''}.`
  throw new SluiceError('usage', `${name}: There are no records at ${recordPath}.${cause}`, { advice })
}

/** For overrides that come with no word on what to do with misfits. */
export function refuseMisfits(name: string, columns: FinalColumn[]): void {
  const misfits = columns.flatMap(({ column, options, evidence }) => {
    const [fit] = Object.values(evidence.fits)
    return options.readAs && !options.misfits && fit?.misfits
      ? [{ column: column.sourceName, count: fit.misfits, examples: fit.odd }]
      : []
  })
  if (misfits.length === 0) return
  const lines = misfits.map(
    ({ column, count, examples: [first] }) =>
      `The type chosen for ${column} does not fit ${counted(count, 'value')}, such as “${first.value}” on line ${first.line}.`,
  )
  throw new SluiceError('misfit', `${name}: ${lines.join(' ')}`, {
    advice: 'Make them missing, or set their rows aside.',
    misfits,
  })
}

export function unusedOptions({ columns = {} }: ReadOptions, names: string[]): Notice[] {
  const known = new Set(names)
  return Object.keys(columns)
    .filter((name) => !known.has(name))
    .map((name) => ({
      level: 'warning',
      message: `There is no column ${name}, so the options for it are not used.`,
    }))
}
