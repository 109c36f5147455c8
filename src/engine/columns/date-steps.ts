import { SluiceError } from '../../contract/errors.ts'

/** The parts of a time that a format can name. */
export const FIELD = {
  year: 0,
  month: 1,
  day: 2,
  dayOfYear: 3,
  weekday: 4,
  hour: 5,
  halfDay: 6,
  minute: 7,
  second: 8,
  nanoseconds: 9,
  offset: 10,
  zoneName: 11,
  unixSeconds: 12,
} as const
type Field = keyof typeof FIELD

export type Spelling = 'literal' | 'spaces' | 'digits' | 'name' | 'fraction' | 'offset' | 'zone' | 'unix'

/** One piece of a format. All have the same shape, which keeps the loop over them fast. */
export interface Step {
  spelling: Spelling
  /** -1 for what is only passed over. */
  field: number
  /** Of a literal. */
  byte: number
  /** How many digits. */
  least: number
  most: number
  /** Whether a space may stand for a leading zero. */
  mayBePadded: boolean
}

const DIRECTIVES: Record<string, [Field, Spelling, least?: number, most?: number]> = {
  Y: ['year', 'digits', 4, 4],
  y: ['year', 'digits', 2, 2],
  m: ['month', 'digits', 1, 2],
  b: ['month', 'name'],
  B: ['month', 'name'],
  d: ['day', 'digits', 1, 2],
  e: ['day', 'digits', 1, 2],
  j: ['dayOfYear', 'digits', 1, 3],
  a: ['weekday', 'name'],
  A: ['weekday', 'name'],
  H: ['hour', 'digits', 1, 2],
  I: ['hour', 'digits', 1, 2],
  p: ['halfDay', 'name'],
  M: ['minute', 'digits', 1, 2],
  S: ['second', 'digits', 1, 2],
  f: ['nanoseconds', 'fraction'],
  z: ['offset', 'offset'],
  Z: ['zoneName', 'zone'],
  s: ['unixSeconds', 'unix'],
}
const SHORTHANDS: Record<string, string> = { '%F': '%Y-%m-%d', '%T': '%H:%M:%S' }
const PIECE = /%.?|\s+|[^%\s]+/gsu
const BLANK: Step = { spelling: 'literal', field: -1, byte: 0, least: 0, most: 0, mayBePadded: false }

/** With any of the first directives, a format needs one of the second. */
const NEEDS = [
  ['de', 'mbB', 'a day but no month'],
  ['aA', 'dej', 'a weekday but no day'],
  ['HI', 'dej', 'an hour but no day'],
  ['I', 'p', '%I but no %p to tell morning from afternoon'],
  ['p', 'I', '%p but no %I; %H counts to 23'],
  ['M', 'HI', 'minutes (%M) but no hour; the month is %m'],
  ['S', 'M', 'seconds but no minutes'],
  ['f', 'Ss', 'a fraction but no seconds'],
]

function faultOf(letters: string[]): string | undefined {
  const has = (any: string): boolean => letters.some((letter) => any.includes(letter))
  const unknown = letters.find((letter) => !Object.hasOwn(DIRECTIVES, letter))
  if (unknown !== undefined)
    return unknown ? `the unknown directive %${unknown}` : 'a % with nothing after it'
  const fields = letters.map((letter) => DIRECTIVES[letter][0])
  const repeated = letters.find((_, index) => fields.indexOf(fields[index]) < index)
  if (repeated) return `%${repeated} for a part that it has read already`
  if (has('s') && letters.some((letter) => !'sf'.includes(letter))) return '%s beside other parts of a date'
  if (has('j') && has('mbBde')) return '%j beside a month or a day'
  if (!has('Yys')) return 'no year'
  return NEEDS.find(([these, those]) => has(these) && !has(those))?.[2]
}

function stepsOfPiece(piece: string): Step[] {
  if (/^\s/.test(piece)) return [{ ...BLANK, spelling: 'spaces' }]
  if (piece === '%%' || !piece.startsWith('%'))
    return [...Buffer.from(piece.replace('%%', '%'))].map((byte) => ({ ...BLANK, byte }))
  const [field, spelling, least = 0, most = 0] = DIRECTIVES[piece[1]]
  return [{ ...BLANK, spelling, field: FIELD[field], least, most, mayBePadded: piece === '%e' }]
}

/** Takes a format apart, and refuses one that could not give a date. */
export function stepsOf(format: string): Step[] {
  // Values come without the space around them.
  const spelledOut = format.trim().replace(/%./gs, (piece) => SHORTHANDS[piece] ?? piece)
  const pieces = spelledOut.match(PIECE) ?? []
  const fault = faultOf(pieces.filter((piece) => /^%(?!%)/.test(piece)).map((piece) => piece.slice(1)))
  if (fault) {
    throw new SluiceError('usage', `The date format “${format}” has ${fault}.`, {
      advice: 'Spell it like %Y-%m-%d %H:%M:%S or %d/%b/%Y:%T %z.',
    })
  }
  const steps = pieces.flatMap(stepsOfPiece)
  // Numbers that touch need all their digits, or 2014111 would be two dates.
  const touches = (index: number): boolean => ['digits', 'fraction'].includes(steps[index]?.spelling)
  return steps.map((step, index) =>
    (touches(index - 1) || touches(index + 1)) && !(step.mayBePadded && !touches(index + 1))
      ? { ...step, least: step.most }
      : step,
  )
}
