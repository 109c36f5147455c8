import type { TypedFormat } from '../typed-format.ts'
import { describe } from './describe.ts'
import { reader } from './read.ts'
import { writer } from './write.ts'

export const orc: TypedFormat = { reader, writer, describe }
