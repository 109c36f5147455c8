import type { TypedFormat } from '../typed-format.ts'
import { writer } from './write.ts'

/** A workbook is read as an archive of sheets, by `bytes/archives/spreadsheets.ts`. */
export const xlsx: TypedFormat = { writer }
