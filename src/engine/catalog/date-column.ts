import { isTemporal } from '../../contract/columns.ts'
import { compileDateFormat } from '../columns/date-format.ts'
import { parserFor } from '../columns/readings.ts'
import { SECONDS_PER_DAY } from '../columns/times.ts'
import { MISFIT, parsed, type Parser, VALUE, ZONED } from '../columns/traits.ts'
import { formatsLike } from './date-spellings.ts'
import type { Sample, SampledColumn } from './heads.ts'

/** A column that holds dates, or would with a format. */
export interface DateColumn {
  name: string
  /** One if the values decide, none if they are spelled in several ways, or those that fit equally. */
  formats: string[]
  needsFormat: boolean
  hasOffsets: boolean
  /** How likely it is to be the date of its rows. */
  rank: number
}

interface Trial {
  /** The shares of the samples that fit, and that lie in their file's date. */
  fit: number
  agreement: number
  hasOffsets: boolean
}

const DATE_NAME = /date|time|day|stamp|created|updated|(^|[_ ])(dt|ts|at|on)$/i
const SHAPES_TRIED = 5
/** A few odd values do not hide a date column. Once it has a format, they are asked about. */
const LEAST_FIT = 0.95

function liesIn(fileDate: string, seconds: number): boolean {
  // A file's day is often that of another zone.
  return [0, -SECONDS_PER_DAY, SECONDS_PER_DAY].some((shift) =>
    new Date((seconds + shift) * 1000).toISOString().startsWith(fileDate.slice(0, 10)),
  )
}

function tryOn(samples: Sample[], parse: Parser): Trial {
  let [fitting, agreeing, allTraits] = [0, 0, 0]
  for (const { text, fileDate } of samples) {
    const bytes = Buffer.from(text)
    const traits = parse(bytes, 0, bytes.length)
    if (traits === MISFIT) continue
    fitting++
    allTraits |= traits
    if (fileDate && liesIn(fileDate, parsed[VALUE])) agreeing++
  }
  return {
    fit: fitting / samples.length,
    agreement: agreeing / samples.length,
    hasOffsets: (allTraits & ZONED) > 0,
  }
}

const agrees = ({ agreement }: Trial): boolean => agreement > 0.5

function fittingFormats(samples: Sample[]): (Trial & { format: string })[] {
  const shapes = new Set(samples.slice(0, SHAPES_TRIED).flatMap(({ text }) => formatsLike(text)))
  // Short and full names are read alike.
  const alike = Map.groupBy(shapes, (format) => format.replace(/%[AB]/g, (name) => name.toLowerCase()))
  const trials = [...alike.values()].map(([format]) => ({
    format,
    ...tryOn(samples, compileDateFormat(format)),
  }))
  const best = Math.max(LEAST_FIT, ...trials.map(({ fit }) => fit))
  return trials.filter(({ fit }) => fit >= best)
}

/** For a column that is read as dates already. */
function formatInUse({ samples, options, decision }: SampledColumn): string[] {
  if (options.readAs?.startsWith('unix')) return options.readAs === 'unix-seconds' ? ['%s'] : []
  if (options.dateFormat) return [options.dateFormat]
  const formats = fittingFormats(samples).flatMap(({ format, fit }) => (fit === 1 ? [format] : []))
  return decision.reading === 'day-first' ? formats.slice(-1) : formats.slice(0, 1)
}

/** `isChosen` says that the user called it the date column, so that mere digits need no other sign of being dates. */
export function asDateColumn(sampled: SampledColumn, isChosen: boolean): DateColumn | undefined {
  const { column, samples, options, decision } = sampled
  const { sourceName: name, type } = column
  if (options.leaveOut || type.listDepth) return undefined
  const isNamedSo = DATE_NAME.test(name) && !/id$/i.test(name)
  const rankOf = (isAgreeing: boolean): number => (isAgreeing ? 4 : 0) + (isNamedSo ? 2 : 0)
  if (isTemporal(type)) {
    const rank = rankOf(agrees(tryOn(samples, parserFor(decision.reading ?? 'month-first', options)))) + 1
    return {
      name,
      formats: formatInUse(sampled),
      needsFormat: false,
      hasOffsets: type.kind === 'instant',
      rank,
    }
  }
  if (options.readAs) return undefined
  const fitting = fittingFormats(samples)
  const trials = fitting.some(agrees) ? fitting.filter(agrees) : fitting
  if (trials.length === 0) return undefined
  const [first] = trials
  const isPlainlyDate = /%[bB]|:%M|%Y[-/]|[-/]%Y/.test(first.format)
  if (!(isChosen || isPlainlyDate || isNamedSo || (agrees(first) && !/id$/i.test(name)))) return undefined
  const formats = trials.map(({ format }) => format)
  return { name, formats, needsFormat: true, hasOffsets: first.hasOffsets, rank: rankOf(agrees(first)) }
}
