import picomatch from 'picomatch'
import { SluiceError } from '../../contract/errors.ts'

/** Each one multiplies the time that a path can take to fail. */
export const MAX_WILDCARDS = 6
const MAX_LENGTH = 1000

export type Matcher = (path: string, name: string) => boolean

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]{}]/g, '\\$&')
}

export function compileGlob(glob: string): Matcher {
  if (!glob.trim()) throw new SluiceError('usage', 'A rule needs a glob, such as sales_*.csv.')
  if (glob.length > MAX_LENGTH || (glob.match(/(?<!\\)\*+/g) ?? []).length > MAX_WILDCARDS)
    throw new SluiceError(
      'usage',
      `A glob may hold at most ${MAX_WILDCARDS} stars and ${MAX_LENGTH} characters.`,
    )
  // picomatch would give these a meaning, but in a file's name they are plain text.
  const plain = glob.replace(/\\.|[()|"+^$@]/g, (text, at: number) =>
    text.length > 1 || (text === '^' && glob[at - 1] === '[') ? text : `\\${text}`,
  )
  let regex: RegExp
  try {
    regex = picomatch.makeRe(plain.replace(/^\.?\//, '').replace(/\/$/, '/**'), {
      dot: true,
      nonegate: true,
      noextglob: true,
      posix: true,
      fastpaths: false,
      strictBrackets: true,
      windows: false,
      debug: true,
      flags: 's',
    })
  } catch {
    throw new SluiceError('usage', `The glob “${glob}” has a [ or { that is not closed, or is not valid.`, {
      advice: 'Write \\[ or \\{ for the character itself.',
    })
  }
  return glob.includes('/') ? (path) => regex.test(path) : (_, name) => regex.test(name)
}
