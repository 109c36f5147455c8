import { inject, type InjectionKey, provide } from 'vue'
import type { DriftPage, FilesPage, ListedRow, Listing, Paged, Paging } from '../../contract/checks.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import type { CheckMark } from '../../contract/view.ts'
import type { Answer } from '../connection/use-query.ts'

/** Keeps the answer to `request` up to date, for as long as the calling component is shown. */
type Source<Request, Result> = (request: () => Request) => Answer<Result>

/** What the views of the checks draw on: the engine in the window, and inlined figures in an exported page. */
export interface ChecksContext {
  useDrift: Source<Paging, DriftPage>
  useFiles: Source<Paging & { search: string }, FilesPage>
  useListing: Source<Paging & { listing: Listing }, Paged<ListedRow>>
  /** Absent in an exported page. */
  live?: {
    showRows(mark: CheckMark, label: string): void
    fix(change: ReadOptions): void
    /** The dataset is being read again, so fixes would be of a table that is about to go. */
    isReading(): boolean
  }
}

const KEY: InjectionKey<ChecksContext> = Symbol('checks')
export const provideChecks = (context: ChecksContext): void => provide(KEY, context)
export const useChecks = (): ChecksContext => inject(KEY)!
