import { compileDateFormat } from './date-format.ts'
import { MISFIT, parsed, VALUE } from './traits.ts'

/** Spellings that are not read unasked, since a century, an order or the meaning of a dot would be a guess. */
const DAYS = [
  ...[
    '%m/%d/%y',
    '%d/%m/%y',
    '%y/%m/%d',
    '%d.%m.%y',
    '%d-%m-%y',
    '%m-%d-%y',
    '%y-%m-%d',
    '%d-%b-%y',
    '%d %b %y',
  ],
  ...[
    '%d/%b/%Y',
    '%d/%b/%y',
    '%d%b%Y',
    '%Y-%b-%d',
    '%d.%m.%Y',
    '%d. %m. %Y',
    '%Y. %m. %d.',
    '%Y.%m.%d.',
    '%F',
  ],
  ...['%Y年%m月%d日', '%Y년 %m월 %d일'],
]
const CLOCKS = [
  ...['', ' %H:%M', ' %T', ' %T.%f', ' %I:%M %p', ' %I:%M:%S %p', ' %H.%M', ' %H.%M.%S', ' %I.%M.%S.%f %p'],
  ...[':%T', ':%T %z', ' %T %z %Z', '-%H.%M.%S.%f'],
]
const FORMATS = [
  ...DAYS.flatMap((day) => CLOCKS.map((clock) => day + clock)),
  ...['%a %b %e %T %Y', '%a %b %e %T %z %Y', '%a %b %e %T %Z %Y', '%Y%m%dT%H%M%S', '%Y%m%dT%H%M%S%z'],
]
/** Spares most text the trial of every format. */
const DATE_LIKE = /^(?=.{6,45}$)(\d+\D{1,10}\d|\w{3} \w{3} +\d)/

/** The date that was parsed last, as in `4 March 2021`. */
export function parsedDayInWords(): string {
  return new Date(parsed[VALUE] * 1000).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' })
}

/** The formats that read all of these texts, each with the days that it makes of them. */
export function fittingDateFormats(examples: string[]): { dateFormat: string; days: string[] }[] {
  if (examples.length === 0 || !examples.every((example) => DATE_LIKE.test(example.trim()))) return []
  const texts = examples.map((example) => Buffer.from(example.trim()))
  return FORMATS.flatMap((dateFormat) => {
    const fits = (text: Buffer): boolean => compileDateFormat(dateFormat)(text, 0, text.length) !== MISFIT
    return texts.every(fits)
      ? { dateFormat, days: texts.map((text) => (fits(text), parsedDayInWords())) }
      : []
  })
}
