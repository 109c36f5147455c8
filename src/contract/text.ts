export const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1)

/** As SQL spells a name, and CSV a field. */
export const doubleQuoted = (text: string): string => `"${text.replaceAll('"', '""')}"`

/** Without case and punctuation, so that `Tail Num` matches `tail_num`. */
export const looseName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

let collator: Intl.Collator | undefined

/** Puts `part2` before `part10`. The collator is slow to make, so it waits for the first call. */
export const inNaturalOrder = (one: string, other: string): number =>
  (collator ??= new Intl.Collator('en', { numeric: true })).compare(one, other)
