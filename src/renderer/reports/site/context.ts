import { inject, type InjectionKey, provide, type Ref } from 'vue'
import type { SiteMark, SiteReport, SiteScope } from '../../../contract/stack-exchange.ts'
import type { Answer } from '../../connection/use-query.ts'
import { SITE_PARTS, type SiteSettings } from './settings.ts'

export type SiteParts = { [Part in keyof SiteReport]: Answer<SiteReport[Part]> }

/** What needs the engine, and so is absent from an exported page. */
export interface LiveSite {
  /** `widened` replaces part of the scope, for a mark that lies outside it. */
  showRows(label: string, mark: SiteMark, widened?: Partial<SiteScope>): void
  /** Accounts made in a month, or else in the period. Absent where no filter would match the figure. */
  showUsers?(month?: string): void
  showUser(id: number): void
  showPost(id: number): void
}

/** All that a site's report draws from, in the window and on an exported page alike. */
export interface SiteContext {
  parts: SiteParts
  settings: Readonly<Ref<SiteSettings>>
  address: Readonly<Ref<string>>
  live: Readonly<Ref<LiveSite | undefined>>
  change(settings: Partial<SiteSettings>): void
  /** A post's body as plain text, or null if it is not at hand. */
  body(row: number): Promise<string | null>
}

export const eachPart = (query: (part: keyof SiteReport) => Answer<unknown>): SiteParts =>
  Object.fromEntries(SITE_PARTS.map((part) => [part, query(part)])) as SiteParts

const KEY: InjectionKey<SiteContext> = Symbol('site')

export const provideSite = (context: SiteContext): void => provide(KEY, context)

export function useSite() {
  const context = inject(KEY)!
  const { live, settings, change } = context

  /** A handler for a figure, if there are rows to open. */
  const opener = (count: number | null, label: string, mark: SiteMark): (() => void) | undefined =>
    count && live.value ? () => live.value?.showRows(label, mark) : undefined

  function toggleTag(tag: string): void {
    const { tags } = settings.value
    change({ tags: tags.includes(tag) ? tags.filter((other) => other !== tag) : [...tags, tag] })
  }

  /** The part of a table's row that filters by its tag and opens its questions. */
  const tagRow = (tag: string, questions: number) => ({
    label: tag,
    size: questions,
    chosen: settings.value.tags.includes(tag),
    pick: live.value && (() => toggleTag(tag)),
    showRows: opener(questions, `Questions tagged ${tag}`, { posts: 'questions', tag }),
  })

  return { ...context, opener, toggleTag, tagRow }
}
