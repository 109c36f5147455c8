import { inject, type InjectionKey, provide, type Ref } from 'vue'
import type { WikiMark, WikiScope } from '../../../contract/wiki.ts'

export interface WikiContext {
  scope: Readonly<Ref<WikiScope>>
  change(scope: Partial<WikiScope>): void
  /** `widened` replaces part of the scope, for a mark that lies outside it. */
  showRows(label: string, mark: WikiMark, widened?: Partial<WikiScope>): void
  namespaceName(namespace: number): string
  linkTo(title: string): string | undefined
}

const KEY: InjectionKey<WikiContext> = Symbol('wiki')

export const provideWiki = (context: WikiContext): void => provide(KEY, context)

export const useWiki = (): WikiContext => inject(KEY)!
