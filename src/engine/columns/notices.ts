import type { Notice } from '../../contract/dataset.ts'
import type { ColumnOptions } from '../../contract/recipe.ts'
import { counted, formatCount } from '../text/words.ts'
import { numberInAmount } from './amounts.ts'
import { fittingDateFormats, parsedDayInWords } from './date-offers.ts'
import { type Decision, FAMILY_NOUNS, looksLikeCode, nearMiss } from './decide.ts'
import { type Evidence, STRINGS } from './evidence.ts'
import { parseNumber, plainSpelling } from './numbers.ts'
import { type Family, mixedConventions } from './readings.ts'
import { parseTime } from './times.ts'
import { CODE_LIKE, POINTED, REPEATED_TIME, SKIPPED_TIME } from './traits.ts'

interface Choice {
  label: string
  options: ColumnOptions
  preview?: string[]
}

type Finding = Omit<Notice, 'choices' | 'column'> & { choices: Choice[] }

const trimmedBytes = (values: string[]): Buffer[] => values.map((value) => Buffer.from(value.trim()))

/** Those under which all the values are numbers. */
function decimalMarks(values: string[]): Choice[] {
  const texts = trimmedBytes(values)
  return (['.', ','] as const).flatMap((decimalMark) => {
    const mark = decimalMark.charCodeAt(0)
    // A misfit has every trait.
    if (texts.some((text) => parseNumber(text, 0, text.length, mark) & CODE_LIKE)) return []
    return {
      label: `${decimalMark === '.' ? 'Dot' : 'Comma'} is the decimal mark`,
      options: { decimalMark },
      preview: texts.map((text) => plainSpelling(text, 0, text.length, mark)),
    }
  })
}

/** One way to convert amounts, or two if these read both ways, as `£6,755` does. */
function conversions(amounts: string[], { decimalMark }: ColumnOptions): Choice[] {
  const marks = decimalMarks(amounts.map((amount) => numberInAmount(amount) ?? amount))
  const isInDoubt = !decimalMark && marks.length > 1 && String(marks[0].preview) !== String(marks[1].preview)
  if (!isInDoubt) return [{ label: 'Convert to numbers', options: { readAs: 'amount' } }]
  return marks.map(({ label, options, preview }) => ({
    label: `Convert: ${label.toLowerCase()}`,
    options: { ...options, readAs: 'amount' },
    preview,
  }))
}

function readingsInDoubt({ examples }: Evidence, { doubt }: Decision): Choice[] {
  if (doubt === 'number') return decimalMarks(examples)
  const texts = trimmedBytes(examples)
  return (['month-first', 'day-first'] as const).map((dateOrder) => ({
    label: dateOrder === 'month-first' ? 'Month first' : 'Day first',
    options: { dateOrder },
    preview: texts.map((text) => {
      parseTime(text, 0, text.length, dateOrder === 'month-first')
      return parsedDayInWords()
    }),
  }))
}

const DOUBTS: Partial<Record<Family, string>> = {
  number: 'whether a dot or a comma is the decimal mark',
  time: 'whether the month or the day comes first',
}
const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/

function aboutText(
  name: string,
  evidence: Evidence,
  decision: Decision,
  options: ColumnOptions,
): Finding | undefined {
  const { examples, markers } = evidence
  const treatAsMissing = (values: string[]): Choice[] => [
    { label: 'Treat as missing', options: { missing: [...(options.missing ?? []), ...values] } },
  ]
  if (decision.doubt) {
    const message = `${name} is kept as text, because no value shows ${DOUBTS[decision.doubt]}.`
    return { level: 'warning', message, examples, choices: readingsInDoubt(evidence, decision) }
  }
  const areNumbers = evidence.quoting === STRINGS && examples.every((example) => PLAIN_NUMBER.test(example))
  if (areNumbers && !/id(_str)?$/i.test(name)) {
    const choices: Choice[] = [{ label: 'Convert to numbers', options: { readAs: 'amount' } }]
    return {
      level: 'offer',
      message: `${name} is text, because its numbers are in quotes.`,
      examples,
      choices,
    }
  }
  const near = nearMiss(evidence, options)
  const odd = near?.fit.odd.map(({ value }) => value) ?? []
  const unread = near?.family === 'number' ? odd : examples
  const marks = evidence.isSheet && !options.decimalMark && unread.length > 0 ? decimalMarks(unread) : []
  if (marks.length > 0) {
    const message = `${name} is text, because the sheet holds some of its numbers as text.`
    return { level: 'offer', message, examples: unread, choices: marks }
  }
  const formats = near ? [] : fittingDateFormats(examples)
  if (formats.length > 0) {
    const choices = formats.map(({ dateFormat, days }) => ({
      label: `Read as ${dateFormat}`,
      options: { dateFormat },
      preview: days,
    }))
    return { level: 'offer', message: `${name} is text, but looks like dates.`, examples, choices }
  }
  const mixed = near && mixedConventions(name, near.family, odd)
  if (mixed) return { level: 'warning', message: mixed, examples: odd, choices: [] }
  const notNumbers =
    near?.family === 'number' ? odd : examples.filter((example) => !/^-?[\d.,]+$/.test(example))
  if (notNumbers.length > 0 && notNumbers.every((value) => numberInAmount(value))) {
    return {
      level: 'offer',
      message: `${name} is text, but looks like amounts.`,
      examples: notNumbers,
      choices: conversions([...new Set([...notNumbers, ...examples])], options),
    }
  }
  if (near && !near.fit.odd.some(({ value }) => looksLikeCode(value))) {
    const noun =
      near.family === 'number' && !(near.fit.traits & POINTED) ? 'integer' : FAMILY_NOUNS[near.family]
    return {
      level: 'offer',
      message: `${name} is text, but all except ${formatCount(near.fit.misfits)} of its ${counted(evidence.values, 'value')} are ${noun}s.`,
      examples: near.fit.odd.map(
        ({ value, line, file }) => `line ${line}${file ? ` of ${file}` : ''}: ${value}`,
      ),
      choices: treatAsMissing(odd),
    }
  }
  const kept = markers.filter((marker) => !options.missing?.includes(marker))
  if (kept.length === 0) return undefined
  const message = `${name} is text, so ${kept.map((marker) => `“${marker}”`).join(' and ')} in it ${kept.length > 1 ? 'are' : 'is'} kept as text.`
  return { level: 'offer', message, choices: treatAsMissing(kept) }
}

/** From 2001 to 2033, which is where ten digits that start with 1 lie. */
const UNIX_TIMES = [
  ['unix-seconds', /^1\d{9}(\.\d+)?$/],
  ['unix-milliseconds', /^1\d{12}$/],
] as const

function aboutNumbers(name: string, { examples }: Evidence): Finding | undefined {
  const match = UNIX_TIMES.find(([, pattern]) => examples.every((example) => pattern.test(example)))
  if (!match || /id$/i.test(name)) return undefined
  const choices: Choice[] = [{ label: 'Convert to times', options: { readAs: match[0] } }]
  return {
    level: 'offer',
    message: `${name} could be Unix ${match[0].slice('unix-'.length)}.`,
    examples,
    choices,
  }
}

const CLOCK_CHANGES: [number, string][] = [
  [REPEATED_TIME, 'A time that came twice is read as the first of the two.'],
  [SKIPPED_TIME, 'A time that was skipped is read as if the clocks had not yet changed.'],
]

function aboutOverride(
  name: string,
  { fits }: Evidence,
  { type, reading, reason }: Decision,
  { readAs, dateFormat, timeZone }: ColumnOptions,
): Finding | undefined {
  const warning = (message: string): Finding => ({ level: 'warning', message, choices: [] })
  if (type.kind === 'text' && readAs !== 'text')
    return warning(`${name} is text, and not the type you chose. ${reason}`)
  if ((dateFormat || timeZone) && readAs !== 'date' && readAs !== 'timestamp')
    return warning(
      `The ${dateFormat ? 'date format' : 'time zone'} of ${name} is not used with the type you chose.`,
    )
  const traits = (type.kind === 'instant' && fits[reading!]?.traits) || 0
  const rules = CLOCK_CHANGES.filter(([trait]) => traits & trait).map(([, rule]) => rule)
  if (rules.length === 0) return undefined
  return warning(`Some times in ${name} fall in a change of the clocks in ${timeZone}. ${rules.join(' ')}`)
}

function findingOf(
  name: string,
  evidence: Evidence,
  decision: Decision,
  options: ColumnOptions,
  dotIsDecimal: boolean,
): Finding | undefined {
  const { type, reading } = decision
  if (options.readAs) return aboutOverride(name, evidence, decision, options)
  if (type.kind === 'text') return aboutText(name, evidence, decision, options)
  // Where a dot is usual, `1,2` may well be a list.
  if (reading === ',' && dotIsDecimal && !options.decimalMark) {
    const choices: Choice[] = [{ label: 'Keep as text', options: { readAs: 'text' } }]
    // The column's first values may have no comma.
    const withCommas = (evidence.fits['.']?.odd ?? []).map(({ value }) => value)
    return {
      level: 'warning',
      message: `${name} is read as numbers with a decimal comma.`,
      examples: withCommas.length > 0 ? withCommas : evidence.examples,
      choices,
    }
  }
  return type.kind === 'integer' || type.kind === 'float' ? aboutNumbers(name, evidence) : undefined
}

/** What is worth saying of a column. */
export function columnNotices(
  name: string,
  evidence: Evidence,
  decision: Decision,
  options: ColumnOptions,
  dotIsDecimal: boolean,
): Notice[] {
  const finding = findingOf(name, evidence, decision, options, dotIsDecimal)
  if (!finding) return []
  const choices = finding.choices.map(({ options: chosen, ...choice }) => ({
    ...choice,
    change: { columns: { [name]: chosen } },
  }))
  return [{ ...finding, column: name, choices }]
}

/** One program wrote all of a file's columns, so a doubt that several share can be settled for all at once. */
export function withSharedDoubts(doubts: { column: string; doubt?: Family }[], notices: Notice[]): Notice[] {
  const shared = (['number', 'time'] as const).flatMap((family): Notice | [] => {
    const names = new Set(doubts.filter(({ doubt }) => doubt === family).map(({ column }) => column))
    if (names.size < 2) return []
    const { examples, choices } = notices.find(({ column }) => names.has(column!))!
    return {
      level: 'warning',
      message: `${counted(names.size, 'column')} are kept as text, because no value shows ${DOUBTS[family]}.`,
      examples,
      choices: choices!.map(({ label, change, preview }) => {
        const [chosen] = Object.values(change.columns!)
        const columns = Object.fromEntries([...names].map((name) => [name, chosen]))
        return { label: `${label} in all`, change: { columns }, preview }
      }),
    }
  })
  return [...shared, ...notices]
}
