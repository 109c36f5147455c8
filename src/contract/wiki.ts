import type { Period } from './period.ts'

/** Keeps revisions by their date and by their page's namespace. A page is kept if one of its revisions is. */
export interface WikiScope {
  period: Period | null
  namespace: number | null
}

export const WHOLE_WIKI: WikiScope = { period: null, namespace: null }

export interface WikiPage {
  id: number
  title: string
  /** The size of its latest kept revision. */
  bytes: number
  revisions: number
}

/**
 * Pages go by their id, and are in the namespace of their latest kept revision: by time, and then by id.
 * Sizes are the UTF-8 length of the text or, in a dump that has no text, what it states.
 */
export interface WikiReport {
  pages: number
  revisions: number
  redirects: number
  minorRevisions: number
  /** By a contributor who has only an IP address. */
  anonymousRevisions: number
  /** Different user names. */
  contributors: number
  textBytes: number
  /** Further copies of a revision, as when parts overlap. Each is counted in the other figures. */
  repeatedRevisions: number
  /** The years that have any. */
  revisionsByYear: Record<string, number>
  /** Every month from the dump's first revision to its last, whatever the period, so that another can be picked. */
  months: { month: string; revisions: number; minor: number; anonymous: number }[]
  /** Most revisions first, and then by number. `name` is as in `siteinfo`, so the main namespace's is empty. */
  namespaces: { namespace: number; name: string; pages: number; revisions: number; redirects: number }[]
  /** Up to 100 user names, most revisions first, and then by name. */
  topContributors: { name: string; revisions: number; pages: number }[]
  /** Pages of at least `fromBytes` and under `toBytes`: 0 to 1, and then doubling up to the largest. */
  pageSizes: { fromBytes: number; toBytes: number; pages: number }[]
  medianPageBytes: number | null
  /** Up to 100 each. Ties go to the lower id. */
  largestPages: WikiPage[]
  mostEditedPages: WikiPage[]
}

/** The revisions behind a mark of a chart: those in the scope for which all that is given holds. */
export interface WikiMark {
  /** `YYYY` or `YYYY-MM`. */
  time?: string
  namespace?: number
  contributor?: string
  pageId?: number
  /** `redirects` gives the latest revision of each page that is one. */
  only?: 'minor' | 'anonymous' | 'redirects'
  /** The latest revision of each page of such a size. */
  pageSize?: { fromBytes: number; toBytes: number }
}
