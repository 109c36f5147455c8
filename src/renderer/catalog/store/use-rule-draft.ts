import { computed } from 'vue'
import type { Rule, Store } from '../../../contract/catalog.ts'
import { type DraftRule, useCatalog } from '../catalog.ts'

const toDraft = ({ glob, category, datePattern = '' }: Rule, key: string): DraftRule => ({
  key,
  glob,
  category,
  datePattern,
})

export const toRule = ({ glob, category, datePattern }: DraftRule): Rule => ({
  glob: glob.trim(),
  category: category.trim(),
  datePattern: datePattern.trim() || undefined,
})

/** A store's rules with the user's unsaved edits. */
export function useRuleDraft(store: () => Store) {
  const { drafts } = useCatalog()
  const saved = computed(() => store().rules.map((rule, index) => toDraft(rule, `saved-${index}`)))
  const rules = computed(() => drafts.get(store().path) ?? saved.value)
  const isChanged = computed(() => drafts.has(store().path))

  const discard = (): void => void drafts.delete(store().path)

  function set(all: DraftRule[]): void {
    if (JSON.stringify(all) === JSON.stringify(saved.value)) discard()
    else drafts.set(store().path, all)
  }

  function append(more: Rule[]): void {
    const isNew = (rule: Rule): boolean => !rule.glob || !rules.value.some(({ glob }) => glob === rule.glob)
    set([...rules.value, ...more.filter(isNew).map((rule) => toDraft(rule, crypto.randomUUID()))])
  }

  return {
    rules,
    isChanged,
    discard,
    append,
    edit: (index: number, change: Partial<Rule>) =>
      set(rules.value.with(index, { ...rules.value[index], ...change })),
    remove: (index: number) => set(rules.value.toSpliced(index, 1)),
    move: (index: number, to: number) =>
      set(rules.value.toSpliced(index, 1).toSpliced(to, 0, rules.value[index])),
  }
}
