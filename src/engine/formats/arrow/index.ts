import type { TypedFormat } from '../typed-format.ts'

export const arrow: TypedFormat = {}
