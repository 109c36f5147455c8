import type { AnatomySummary } from '../../contract/inspect.ts'
import { formatBytes, formatCount, formatShare } from '../ui/format.ts'
import { oneLine } from '../ui/values.ts'

/** Stands for what the file does not say. */
export const UNSTATED = '–'

export const countText = (count: number | null): string => (count === null ? UNSTATED : formatCount(count))

export const boundText = (bound: string | null): string =>
  bound === null ? UNSTATED : oneLine(bound) || '“”'

export const columnName = ({ path }: AnatomySummary['columns'][0]): string => oneLine(path.join('.'))

export const bytesAndShare = (bytes: number, all: number): string =>
  `${formatBytes(bytes)} · ${formatShare(bytes, all)}`

/** Nearly every Parquet chunk has these for its levels or its dictionary, so they tell least and come last. */
const isRoutine = (encoding: string): number => Number(/^(PLAIN|RLE|BIT_PACKED)$/.test(encoding))

export const encodingsText = (encodings: string[]): string =>
  encodings.toSorted((one, other) => isRoutine(one) - isRoutine(other)).join(', ')
