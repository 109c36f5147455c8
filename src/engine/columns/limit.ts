import { SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import { counted } from '../text/words.ts'

export function tooManyColumns(advice?: string): SluiceError {
  return new SluiceError('limit', `It has more than the limit of ${counted(LIMITS.columns, 'column')}.`, {
    advice,
  })
}

export function tooDeep(): SluiceError {
  return new SluiceError(
    'limit',
    `It is nested deeper than the limit of ${counted(LIMITS.nesting, 'level')}.`,
  )
}
