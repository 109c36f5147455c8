import type { CategoryName, Store } from '../../contract/catalog.ts'
import type { Cluster } from '../../contract/cluster.ts'
import type { DateRange, Source } from '../../contract/recipe.ts'

export const STORE_SECTIONS = { overview: 'Overview', rules: 'Rules', files: 'Files' } as const
export const CATEGORY_SECTIONS = { overview: 'Overview', columns: 'Columns' } as const

export interface StorePage {
  kind: 'store'
  section: keyof typeof STORE_SECTIONS
}

export interface CategoryPage {
  kind: 'category'
  section: keyof typeof CATEGORY_SECTIONS
  /** What Open would read. */
  range: DateRange
  /** Where it would, if not on this computer. */
  cluster?: Cluster
}

/** What a tab shows of the catalog. The tab's source says of which store or category. */
export type CatalogPage = StorePage | CategoryPage

export const storeTabId = (store: string): string => JSON.stringify([store])

export const categoryTabId = ({ store, category }: CategoryName): string => JSON.stringify([store, category])

export const categorySource = ({ store, category }: CategoryName, range: DateRange = {}): Source => ({
  path: store,
  category: { name: category, ...range },
})

export const totalsOf = ({ categories }: Store): { files: number; bytes: number } => ({
  files: categories.reduce((sum, { files }) => sum + files, 0),
  bytes: categories.reduce((sum, { bytes }) => sum + bytes, 0),
})
