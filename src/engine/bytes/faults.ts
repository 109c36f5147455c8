import { SluiceError } from '../../contract/errors.ts'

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

/** A library's complaint becomes `damaged`. Our own errors already say more, and pass. */
export function asDamage(error: unknown, name: string, place: string): SluiceError {
  if (error instanceof SluiceError) return error
  return damaged(name, place, (error as Error).message.replace(/\.$/, ''))
}

export const atByte = (offset: number): string => `at byte ${offset.toLocaleString('en-US')}`

export const memberLabel = (path: string, member: string): string => `"${member}" in ${path}`
