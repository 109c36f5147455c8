import type { TypedFormat } from '../typed-format.ts'

export const orc: TypedFormat = {}
