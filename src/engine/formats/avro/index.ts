import type { TypedFormat } from '../typed-format.ts'
import { describe } from './describe.ts'

export const avro: TypedFormat = { describe }
