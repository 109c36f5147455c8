import { delimited } from './delimited/index.ts'
import { json } from './json/index.ts'
import type { TextFormat } from './text-format.ts'
import { xml } from './xml/index.ts'

export type TextFormatName = 'xml' | 'json' | 'delimited'

/** In the order they are tried. */
export const TEXT_FORMATS: Record<TextFormatName, TextFormat> = { xml, json, delimited }
