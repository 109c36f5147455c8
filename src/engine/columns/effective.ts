import { SluiceError } from '../../contract/errors.ts'
import type { ColumnOptions, ReadOptions } from '../../contract/recipe.ts'
import { compileDateFormat } from './date-format.ts'
import { zoneNamed } from './zones.ts'

export interface EffectiveOptions extends ColumnOptions {
  /** `readAs` only follows from a format or a zone, so the values decide between dates and times. */
  isImplied?: boolean
}

function effective(name: string, options: ColumnOptions): EffectiveOptions {
  const { readAs, dateFormat, timeZone } = options
  try {
    if (dateFormat) compileDateFormat(dateFormat)
    if (timeZone) zoneNamed(timeZone)
  } catch (error) {
    const { kind, message, advice } = (error as SluiceError).failure
    throw new SluiceError(kind, `${name}: ${message}`, { advice })
  }
  return !readAs && (dateFormat || timeZone) ? { ...options, readAs: 'timestamp', isImplied: true } : options
}

/** Refuses a bad date format or time zone, and makes a good one an override, so that its misfits are asked about. */
export function effectiveOptions(options: ReadOptions): ReadOptions {
  if (!options.columns) return options
  const columns = Object.entries(options.columns).map(([name, chosen]) => [name, effective(name, chosen)])
  return { ...options, columns: Object.fromEntries(columns) }
}
