import type { DataType } from '../../../contract/data-type.ts'

export const MAGIC = 'ARROW1'
/** Starts a message, since Arrow 0.15. */
export const CONTINUATION = -1
export const ALIGNMENT = 8
/** By their number in the metadata. */
export const CODECS = ['lz4-frame', 'zstd'] as const
export const UNITS = ['s', 'ms', 'us', 'ns'] as const
export const VERSIONS = { V4: 3, V5: 4 } as const

/** How values of one width become a vector's. `plain` ones at most get wider. */
export type FixedForm =
  'plain' | 'half' | 'seconds' | 'date64' | 'decimal-text' | 'interval' | 'uuid' | 'bool8'

export interface FixedLayout {
  kind: 'fixed'
  width: number
  form: FixedForm
  scale?: number
}

/** Which buffers an array has, and what they mean. `width` is that of an offset. */
export type Layout =
  | { kind: 'null' | 'bits' | 'views' | 'struct' | 'runs' }
  | FixedLayout
  | { kind: 'bytes' | 'list' | 'list-views'; width: 4 | 8 }
  | { kind: 'fixed-list'; size: number }
  | { kind: 'union'; isDense: boolean; ids: number[] }
  | { kind: 'dictionary'; id: number; index: ArrowField; entries: ArrowField }

export interface ArrowField {
  name: string
  /** In Arrow's words. */
  declared: string
  type: DataType
  layout: Layout
  children: ArrowField[]
  /** Completes "is read as", where a user would wonder. */
  readAs?: string
}

/** What a field is made of, which for a dictionary is stored apart. */
function partsOf({ layout, children }: ArrowField): ArrowField[] {
  return layout.kind === 'dictionary' ? [layout.entries] : children
}

export function withParts(field: ArrowField): ArrowField[] {
  return [field, ...partsOf(field).flatMap(withParts)]
}

/** A sound value that no type of ours can hold. */
export class Unfit extends Error {}
