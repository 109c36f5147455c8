import { stat } from 'node:fs/promises'
import { SluiceError, toFailure } from '../../../contract/errors.ts'
import { isFlights } from '../../../contract/flights/columns.ts'
import type { ReadOptions } from '../../../contract/recipe.ts'
import { lookAtFiles } from '../../catalog/look.ts'
import { filesBelow } from '../../workspace/contents.ts'

/** A damaged file is a failure, as it may well be a year of flights. */
function holdsFlights(path: string, options: ReadOptions, scratch: string): Promise<boolean> {
  return lookAtFiles([{ path }], options, scratch).then(
    ({ columns }) => isFlights(columns.map(({ column }) => column)),
    (error) => (toFailure(error).kind === 'unsupported' ? false : Promise.reject(error)),
  )
}

/** These files, and the flights in these folders. The Data Expo's also has tables of airports, carriers and planes. */
export async function flightFiles(
  paths: string[],
  options: ReadOptions,
  scratch: string,
): Promise<{ files: string[]; others: string[] }> {
  const [files, others]: string[][] = [[], []]
  for (const path of paths) {
    const before = files.length
    if (!(await stat(path)).isDirectory()) files.push(path)
    else
      for (const file of await filesBelow(path))
        ((await holdsFlights(file, options, scratch)) ? files : others).push(file)
    if (files.length === before)
      throw new SluiceError('unsupported', `No file in ${path} has the columns of the Data Expo flights.`)
  }
  return { files, others }
}
