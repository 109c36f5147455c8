import { formatCount } from '../text/words.ts'

const LIST = new Intl.ListFormat('en-GB')
const MAX_NAMED = 5

/** Such as `a, b and c`, or `a, b, c, d, e and 7 more`. */
export function named(names: string[]): string {
  const more = names.length - MAX_NAMED
  return LIST.format(more > 0 ? [...names.slice(0, MAX_NAMED), `${formatCount(more)} more`] : names)
}

/** The form of a verb that goes with a count. */
export const agreeing = (count: number, one: string, many: string): string => (count === 1 ? one : many)

/** A finding shows so many examples, cut to so many characters. */
export const MAX_EXAMPLES = 20
export const EXAMPLE_CHARACTERS = 200
