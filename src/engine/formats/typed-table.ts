import { arrow } from './arrow/index.ts'
import { avro } from './avro/index.ts'
import { orc } from './orc/index.ts'
import { sequencefile } from './sequencefile/index.ts'
import type { TypedFormat } from './typed-format.ts'
import { xlsx } from './xlsx/index.ts'

export const TYPED_FORMATS = { avro, orc, sequencefile, arrow, xlsx } satisfies Record<string, TypedFormat>
export type TypedFormatName = keyof typeof TYPED_FORMATS
