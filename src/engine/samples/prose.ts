import { capitalised } from '../../contract/text.ts'
import type { Random } from './random.ts'

const ONSETS = [
  '',
  '',
  'b',
  'c',
  'd',
  'f',
  'g',
  'h',
  'l',
  'm',
  'n',
  'p',
  'r',
  's',
  't',
  'th',
  'st',
  'w',
  'pr',
]
const VOWELS = ['a', 'e', 'e', 'i', 'o', 'u', 'ea', 'ou']
const CODAS = ['', '', '', '', 'n', 'r', 's', 't', 'l', 'ng']
const ACCENTED = ['é', 'ü', 'ø', 'я', '語']

/** Made-up text with a language's word frequencies and phrases, so that it compresses like real prose. */
export class Prose {
  private readonly random: Random
  private readonly words: string[]

  constructor(random: Random) {
    this.random = random
    this.words = Array.from({ length: 30_000 }, (_, rank) => {
      const syllables = rank < 100 ? 1 : rank < 4000 ? 2 : 2 + random.below(2)
      const parts = Array.from(
        { length: syllables },
        () => random.pick(ONSETS) + random.pick(VOWELS) + random.pick(CODAS),
      )
      return parts.join('') + (rank > 500 && random.chance(0.01) ? random.pick(ACCENTED) : '')
    })
  }

  /** One of the `among` most common words of two syllables or more. */
  term(among: number): string {
    return this.words[100 + this.random.rank(among)]
  }

  phrase(length: number): string {
    const { random, words } = this
    let rank = random.rank(words.length)
    let text = words[rank]
    for (let count = 1; count < length; count++) {
      rank = random.chance(0.45) ? (rank * 31 + 7 + random.below(2)) % 2000 : random.rank(words.length)
      text += ` ${words[rank]}`
    }
    return text
  }

  title(length: number): string {
    const text = this.phrase(length)
    return capitalised(text)
  }
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }

export function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ESCAPES[character])
}
