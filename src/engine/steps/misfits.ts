import type { SluiceError } from '../../contract/errors.ts'
import { shortened } from '../text/words.ts'
import { columnFault } from './frame.ts'

export const SHOWN_MISFITS = 3

/** `many` is such as `3 values`. */
export function misfitFault(column: string, many: string, wanted: string, examples: string[]): SluiceError {
  const shown = examples.slice(0, SHOWN_MISFITS).map((text) => `“${shortened(text, 40)}”`)
  return columnFault(
    column,
    `${many} of ${column} cannot be read as ${wanted}, such as ${shown.join(', ')}.`,
    'Let the step make them missing, or deal with them in an earlier one.',
    'misfit',
  )
}
