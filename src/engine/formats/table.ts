import { delimited } from './delimited/index.ts'
import type { TextFormat } from './text-format.ts'
import { xml } from './xml/index.ts'

export type TextFormatName = 'xml' | 'delimited'

/** In the order they are tried. */
export const TEXT_FORMATS: Record<TextFormatName, TextFormat> = { xml, delimited }
