import type { Source } from './recipe.ts'

/** In the order they are worth reading: a report needs only the first, and gains from the second. */
export const SITE_TABLES = [
  'Posts',
  'Users',
  'Tags',
  'Comments',
  'Votes',
  'Badges',
  'PostLinks',
  'PostHistory',
] as const
export type SiteTable = (typeof SITE_TABLES)[number]

export interface Site {
  /** The same for all tables of one dump of a site. */
  key: string
  name: string
  /** A host name, guessed from the file's name. Empty if that gives no hint. */
  address: string
}

/** A known dump, found on disk. */
export type Dump =
  | { kind: 'stackexchange'; site: Site; tables: Partial<Record<SiteTable, Source>> & { Posts: Source } }
  | { kind: 'mediawiki'; name: string; source: Source; bytes: number }

export interface WikiFacts {
  kind: 'mediawiki'
  siteName: string
  /** The address of the main page, or empty. */
  base: string
  /** Names by number. The main namespace's is empty. */
  namespaces: Record<string, string>
}

/** What a dataset's content shows it to be. */
export type DumpFacts = { kind: 'stackexchange'; table: SiteTable } | WikiFacts
