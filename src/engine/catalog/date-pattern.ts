import { SluiceError } from '../../contract/errors.ts'
import { DAY, dateOf, type FileDate, HOUR, MINUTE, MONTH, SECOND, UNDATED, YEAR } from './file-date.ts'

/** Letters are fields only as a whole word, so that `access` holds no seconds and `ADDRESS` no day. */
const UPPER_FIELDS = /(?<![A-Z])T?(?:(?:YY|MMM?|DD|HH|SS)T?)+Z?(?![A-Z])|YYYY(?:MM(?:DD(?:HH)?)?)?/
const LOWER_FIELDS = /(?<![a-z])(?:yy|mmm?|dd|hh|ss)+(?![a-z])/
const PIECE = new RegExp(`(${UPPER_FIELDS.source}|${LOWER_FIELDS.source})|\\\\?[^]`, 'g')
const FIELDS: Record<string, number> = { Y: YEAR, M: MONTH, D: DAY, H: HOUR, S: SECOND }
/** Two-digit years below it are in the 2000s, as with `strptime`. */
const CENTURY_PIVOT = 69
const MAX_STARS = 3
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
/** In English, short or in full, and no part of a longer word. */
export const MONTH_NAME =
  '(?i:(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)(?![a-z]))'

interface Token {
  source: string
  field?: number
}

function tokensOf(pattern: string): Token[] {
  const tokens: Token[] = []
  for (const [piece, word] of pattern.matchAll(PIECE)) {
    for (const text of word?.toUpperCase().match(/YYYY|MMM|(.)\1|./g) ?? [piece]) {
      const isAfterHour = tokens.findLast(({ field }) => field)?.field === HOUR
      if (word && text.length > 1) {
        const field = text === 'MM' && isAfterHour ? MINUTE : FIELDS[text[0]]
        tokens.push({ source: text === 'MMM' ? `(${MONTH_NAME})` : `(\\d{${text.length}})`, field })
      } else tokens.push({ source: text === '*' ? '[^/]*?' : RegExp.escape(text.at(-1)!) })
    }
  }
  return withShortFields(tokens)
}

/** A day or month that stands apart in a whole date may lack its leading zero, as in `2014-9-1`. */
function withShortFields(tokens: Token[]): Token[] {
  if (!tokens.some(({ field }) => field === DAY)) return tokens
  const isDigits = (token?: Token): boolean => token?.source.startsWith('(\\d') ?? false
  return tokens.map((token, at) => {
    const isApart = isDigits(token) && !isDigits(tokens[at - 1]) && !isDigits(tokens[at + 1])
    return isApart && (token.field === MONTH || token.field === DAY)
      ? { ...token, source: '(\\d\\d|(?<!\\d)\\d(?!\\d))' }
      : token
  })
}

function valueOf(field: string): number {
  if (field[0] > '9') return MONTHS.indexOf(field.slice(0, 3).toLowerCase()) + 1
  let value = 0
  for (let at = 0; at < field.length; at++) value = value * 10 + field.charCodeAt(at) - 48
  return value
}

/** Reads dates from paths by a pattern such as `YYYYMMDD.csv`. */
export class DatePattern {
  readonly text: string
  /** For each field from the year down, its group in a match. */
  private readonly groups: number[]
  /** First as a number of its own, then as part of a longer one. */
  private readonly regexes: RegExp[]
  private readonly spansFolders: boolean
  private readonly fields: number[]

  constructor(text: string) {
    const tokens = tokensOf(text)
    const order = tokens.flatMap(({ field }) => field ?? [])
    this.text = text
    this.groups = Array.from({ length: Math.max(YEAR, ...order) }, (_, index) => order.indexOf(index + 1) + 1)
    this.fields = this.groups.map(() => 0)
    this.spansFolders = text.includes('/')
    const absent = ['year (YYYY)', 'month (MM)', 'day (DD)', 'hour (HH)', 'minute (mm)'][
      this.groups.indexOf(0)
    ]
    if (absent) throw new SluiceError('usage', `The date pattern “${text}” has no ${absent}.`)
    if (text.split('*').length > MAX_STARS + 1)
      throw new SluiceError('usage', `A date pattern may hold at most ${MAX_STARS} stars.`)
    const body = tokens.map(({ source }) => source).join('')
    const [before, after] = [tokens[0].field ? '(?<!\\d)' : '', tokens.at(-1)!.field ? '(?!\\d)' : '']
    const sources = new Set([before + body + after, after ? before + body : body])
    this.regexes = [...sources].map((source) => new RegExp(source, 'g'))
  }

  get precision(): number {
    return this.groups.length
  }

  /** The first real date in the name, or else in the folders. */
  read(path: string): FileDate {
    const nameStart = this.startIn(path)
    for (const regex of this.regexes) {
      const date = this.search(regex, path, nameStart) || (nameStart && this.search(regex, path, 0))
      if (date) return date
    }
    return UNDATED
  }

  /** The first digits that are shaped like the pattern, whether or not they are a real date. */
  firstMatch(path: string): { at: number; date: FileDate } | null {
    const [regex] = this.regexes
    regex.lastIndex = this.startIn(path)
    // A search that fails starts the next one at 0.
    const match = regex.exec(path) ?? regex.exec(path)
    return match && { at: match.index + match[0].search(/\d/), date: this.dateIn(match) }
  }

  private startIn(path: string): number {
    return this.spansFolders ? 0 : path.lastIndexOf('/') + 1
  }

  private search(regex: RegExp, path: string, start: number): FileDate {
    regex.lastIndex = start
    for (let match; (match = regex.exec(path)); regex.lastIndex = match.index + 1) {
      const date = this.dateIn(match)
      if (date) return date
    }
    return UNDATED
  }

  private dateIn(match: RegExpExecArray): FileDate {
    const { groups, fields } = this
    for (let index = 0; index < groups.length; index++) fields[index] = valueOf(match[groups[index]])
    if (match[groups[0]].length === 2) fields[0] += fields[0] < CENTURY_PIVOT ? 2000 : 1900
    return dateOf(fields)
  }
}
