import { fromFailure, SluiceError, toFailure } from '../../contract/errors.ts'
import { formatCount } from '../text/words.ts'

export const CUT_SHORT = 'it is cut short'

/** `name` is a path, or what `memberLabel` gives. */
export function damaged(name: string, place: string, reason: string): SluiceError {
  return new SluiceError('damaged', `${name} is damaged ${place}: ${reason}.`, {
    advice: 'Download or copy the file again.',
  })
}

export function unsupported(name: string, feature: string): SluiceError {
  return new SluiceError('unsupported', `${name} uses ${feature}, which Sluice does not read.`, {
    advice: 'Unpack it with another program and open the result.',
  })
}

export function windowTooLarge(name: string, limit: number): SluiceError {
  return new SluiceError('limit', `${name} needs a compression window over the limit of ${limit >> 20} MB.`, {
    advice: 'Unpack it with another program and open the result.',
  })
}

/** A complaint about the bytes becomes `damaged`. Our own errors already say more, and a failing disk is no damage. */
export function asDamage(error: unknown, name: string, place: string): SluiceError {
  if (error instanceof SluiceError || 'syscall' in (error as Error)) return fromFailure(toFailure(error))
  // These come from code that tripped over the bytes, and speak only of that code.
  const isRaw = error instanceof TypeError || error instanceof RangeError
  return damaged(
    name,
    place,
    isRaw ? 'what is stored there makes no sense' : (error as Error).message.replace(/\.$/, ''),
  )
}

/** For our errors that come from where the source's name is not known. */
export function inSource(name: string, error: unknown): unknown {
  if (!(error instanceof SluiceError) || error.message.includes(name)) return error
  const { kind, message, ...details } = error.failure
  return new SluiceError(kind, `${name}: ${message}`, details)
}

export const atByte = (offset: number): string => `at byte ${formatCount(offset)}`

export const memberLabel = (path: string, member: string): string => `"${member}" in ${path}`
