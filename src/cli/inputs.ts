import { resolve } from 'node:path'
import { SluiceError } from '../contract/errors.ts'
import type { DateRange, Source } from '../contract/recipe.ts'
import type { ReadFlags } from './read-options.ts'

export interface InputFlags extends ReadFlags, DateRange {
  store?: string
  category?: string
}

export function refuseMember({ member }: ReadFlags): void {
  if (member !== undefined)
    throw new SluiceError('usage', '--member is for an archive, and not for a category.')
}

/** The category that the flags name, with its store rescanned. Undefined if the input is files. */
export async function categoryInput(inputs: string[], flags: InputFlags): Promise<Source | undefined> {
  const { store, category, from, to } = flags
  if ([store, category, from, to].every((flag) => flag === undefined) && inputs.length > 0) return undefined
  if (store === undefined || category === undefined || inputs.length > 0) {
    throw new SluiceError('usage', 'The input must be either files, or --store and --category.', {
      advice: '--from and --to go with a category.',
    })
  }
  refuseMember(flags)
  const { useStore, withCatalog } = await import('./catalog.ts')
  const { path } = await withCatalog((catalog) => useStore(catalog, store, true))
  return { path, category: { name: category, from, to } }
}

/** What the arguments and flags name, as the source of one table. */
export async function sourceOf(inputs: string[], flags: InputFlags): Promise<Source> {
  const [path, ...parts] = inputs.map((input) => resolve(input))
  return (
    (await categoryInput(inputs, flags)) ?? { path, member: flags.member, ...(parts.length > 0 && { parts }) }
  )
}
