import { type Refusal, refusal } from './value.ts'

// RE2's regular expressions as Java's. The two spell the same things differently, and give the same spellings different
// meanings, so each piece is read and written anew. DuckDB has checked the syntax.

const WORD = '0-9A-Za-z_'
/** RE2's are ASCII, and its space is no vertical tab. */
const SHORT_CLASSES: Record<string, string> = { d: '0-9', s: String.raw`\t\n\f\r `, w: WORD }
const POSIX_CLASSES: Record<string, string> = {
  ...{ alnum: '0-9A-Za-z', alpha: 'A-Za-z', ascii: String.raw`\x00-\x7f`, blank: String.raw`\t ` },
  ...{ cntrl: String.raw`\x00-\x1f\x7f`, digit: '0-9', graph: '!-~', lower: 'a-z', print: ' -~' },
  ...{ punct: String.raw`!-/:-@\[-\x60{-~`, space: String.raw`\t-\r `, upper: 'A-Z', word: WORD },
  xdigit: '0-9A-Fa-f',
}
const [AFTER_WORD, BEFORE_WORD] = [`(?<=[${WORD}])`, `(?=[${WORD}])`]
const [AFTER_OTHER, BEFORE_OTHER] = [`(?<![${WORD}])`, `(?![${WORD}])`]
const PLACES: Record<string, string> = {
  A: String.raw`\A`,
  z: String.raw`\z`,
  b: `(?-i:${AFTER_WORD}${BEFORE_OTHER}|${AFTER_OTHER}${BEFORE_WORD})`,
}
const CONTROLS: Record<string, string> = { a: '\x07', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }

export const spelled = (text: string): string =>
  text.replace(/[^a-z\d]/gisu, (character) => `\\x{${character.codePointAt(0)!.toString(16)}}`)

interface Piece {
  java: string
  mayBeEmpty: boolean
}

class Reader {
  groups = 0
  private at = 0
  private flags = ''
  private readonly pattern: string

  constructor(pattern: string) {
    this.pattern = pattern
  }

  /** Up to the end of the group that it is in. */
  choices(): Piece {
    const choices: Piece[][] = [[]]
    while (this.at < this.pattern.length && !this.take(/\)/y)) {
      if (this.take(/\|/y)) choices.push([])
      else choices.at(-1)!.push(this.repeated())
    }
    return {
      java: choices.map((pieces) => pieces.map(({ java }) => java).join('')).join('|'),
      mayBeEmpty: choices.some((pieces) => pieces.every(({ mayBeEmpty }) => mayBeEmpty)),
    }
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at
    const match = token.exec(this.pattern)
    if (match) this.at = token.lastIndex
    return match
  }

  private refuse(what: string): Refusal {
    return refusal(`${what} in the pattern “${this.pattern}”`)
  }

  private repeated(): Piece {
    const piece = this.piece()
    const repeat = this.take(/(?:[*+?]|\{(0|[1-9]\d*)(?:,(?:0|[1-9]\d*)?)?\})\??/y)
    if (!repeat) return piece
    if (piece.mayBeEmpty && (repeat[0][0] !== '?' || !piece.java.startsWith('(')))
      throw this.refuse('a repeat of what may be empty')
    return {
      java: piece.java + repeat[0],
      mayBeEmpty: piece.mayBeEmpty || /^[*?]/.test(repeat[0]) || repeat[1] === '0',
    }
  }

  private piece(): Piece {
    const place = (java: string): Piece => ({ java, mayBeEmpty: true })
    const one = (java: string): Piece => ({ java, mayBeEmpty: false })
    const isByLine = this.flags.includes('m')
    if (this.take(/\(/y)) return this.group()
    if (this.take(/\^/y)) return place(isByLine ? String.raw`(?<![^\n])` : PLACES.A)
    if (this.take(/\$/y)) return place(isByLine ? String.raw`(?![^\n])` : PLACES.z)
    if (this.take(/\./y)) return one(this.flags.includes('s') ? '(?s:.)' : String.raw`[^\n]`)
    const named = this.take(/\\([Azb])/y)
    if (named) return place(PLACES[named[1]])
    const opening = this.take(/\[\^?/y)
    if (!opening) return one(this.namedClass() ?? this.character())
    let members = ''
    do
      members +=
        this.namedClass(true) ?? this.character() + (this.take(/-(?!\])/y) ? `-${this.character()}` : '')
    while (!this.take(/\]/y))
    return one(`${opening[0]}${members}]`)
  }

  private group(): Piece {
    const outer = this.flags
    const [, on = '', off = '', end] = this.take(/\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])/y) ?? []
    if ((on + off).includes('U')) throw this.refuse('the flag U')
    this.flags = [...outer, ...on].filter((flag) => !off.includes(flag)).join('')
    const letterCase = this.flags.includes('i') ? 'iu' : '-iu'
    if (end === ')') return { java: `(?${letterCase})`, mayBeEmpty: true }
    if (!end) {
      this.take(/\?P?<\w+>/y)
      this.groups++
    }
    const { java, mayBeEmpty } = this.choices()
    this.flags = outer
    return { java: `(${end ? `?${letterCase}:` : ''}${java})`, mayBeEmpty }
  }

  private namedClass(isMember = false): string | undefined {
    const short = this.take(/\\([dsw])/iy)?.[1]
    if (short) return `[${short < 'a' ? '^' : ''}${SHORT_CLASSES[short.toLowerCase()]}]`
    const posix = isMember && this.take(/\[:(\^?)(\w+):\]/y)
    if (posix) return `[${posix[1]}${POSIX_CLASSES[posix[2]]}]`
    const [, mark, letter, not, name = letter] = this.take(/\\([pP])(?:(\w)|\{(\^?)(\w+)\})/y) ?? []
    if (!mark) return undefined
    if (/^(C|Any)$/.test(name) || (this.flags.includes('i') && /^[LM]|^\w{3}/.test(name)))
      throw this.refuse(`\\p{${name}}`)
    return `\\${(mark === 'P') === Boolean(not) ? 'p' : 'P'}{${name.length > 2 || name === 'Yi' ? 'sc' : 'gc'}=${name}}`
  }

  private character(): string {
    const code = this.take(/\\x(?:\{(\w+)\}|(\w\w))/y)
    if (code) return `\\x{${code[1] ?? code[2]}}`
    const [, escape, character] = this.take(/(\\?)(.)/suy)!
    if (!escape || !/[a-z\d]/i.test(character)) return spelled(character)
    if (!Object.hasOwn(CONTROLS, character)) throw this.refuse(`\\${character}`)
    return spelled(CONTROLS[character])
  }
}

/** `options` are the letters that DuckDB's functions take. */
export function javaPattern(pattern: string, options = ''): { java: string; groups: number } {
  const unknown = /[^gis]/.exec(options)
  if (unknown) throw refusal(`the option ${unknown[0]} of a regular expression`)
  const flags = options.replaceAll('g', '')
  const reader = new Reader((flags && `(?${flags})`) + pattern)
  // Java would also try between the two halves of a character.
  return { java: String.raw`(?![\x{dc00}-\x{dfff}])(?:${reader.choices().java})`, groups: reader.groups }
}

/** The pattern and the replacement for Spark's `regexp_replace`, which always replaces every match. */
export function javaReplacing(pattern: string, replacement: string, options = ''): string[] {
  const { java, groups } = javaPattern(pattern, options)
  const isAll = options.includes('g')
  const pieces = replacement.replace(/\\(.?)|./gsu, (piece, escaped?: string) => {
    if (escaped === undefined || escaped === '\\') return /[\d$\\]/.test(piece) ? `\\${piece[0]}` : piece
    if (!(escaped && Number(escaped) <= groups)) throw refusal(`${piece} in the replacement “${replacement}”`)
    return `$${Number(escaped) + (isAll ? 0 : 2)}`
  })
  // RE2 passes over an empty match where the last one ended.
  return isAll
    ? [String.raw`(?>${java})(?:(?!\G)|\A)`, pieces]
    : [String.raw`\A((?s:.*?))(${java})`, `$1${pieces}`]
}
