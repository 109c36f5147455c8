import { computed, type Ref } from 'vue'
import type { Rule, RulesPreview, Store } from '../../../contract/catalog.ts'
import { api } from '../../connection/client.ts'
import { useQuery } from '../../connection/use-query.ts'

export interface ProposedRule {
  rule: Rule
  matches: RulesPreview['rules'][number]
}

/** Rules for the files that no saved rule matches, with what each would take. */
export function useProposal(store: () => Store): Ref<ProposedRule[]> {
  const { result } = useQuery(
    () => store().revision,
    async () => {
      const { path, rules } = store()
      const proposed = await api.proposeRules(path)
      if (proposed.length === 0) return []
      const preview = await api.previewRules(path, [...rules, ...proposed])
      return proposed.map((rule, index) => ({ rule, matches: preview.rules[rules.length + index] }))
    },
  )
  // The last answer stays until the next has come, but must not offer what was just accepted.
  return computed(() =>
    (result.value ?? []).filter(({ rule }) => !store().rules.some(({ glob }) => glob === rule.glob)),
  )
}
