<script setup lang="ts">
import { Lightbulb, Plus } from '@lucide/vue'
import { computed, nextTick, useTemplateRef } from 'vue'
import { DEFAULT_CATEGORY, type Store } from '../../../contract/catalog.ts'
import { api } from '../../connection/client.ts'
import { unhurried, useQuery } from '../../connection/use-query.ts'
import FailureText from '../../ui/FailureText.vue'
import { counted } from '../../ui/format.ts'
import { useToasts } from '../../ui/toasts.ts'
import { useCatalog } from '../catalog.ts'
import PathList from './PathList.vue'
import RuleHelp from './RuleHelp.vue'
import RuleRow from './RuleRow.vue'
import { useProposal } from './use-proposal.ts'
import { toRule, useRuleDraft } from './use-rule-draft.ts'

/** Shows what a glob matches before its category is typed. */
const UNNAMED = 'unnamed'

const { store } = defineProps<{ store: Store }>()
const catalog = useCatalog()
const toasts = useToasts()
const list = useTemplateRef('list')
const { rules, isChanged, discard, append, edit, remove, move } = useRuleDraft(() => store)
const proposal = useProposal(() => store)
const proposed = computed(() =>
  proposal.value
    .map(({ rule }) => rule)
    .filter((rule) => !rules.value.some(({ glob }) => glob === rule.glob)),
)

const {
  result: preview,
  failure,
  loading,
} = useQuery(
  () => ({ drafts: rules.value.filter(({ glob }) => glob.trim()), revision: store.revision }),
  unhurried(async ({ drafts }) => {
    const named = drafts.map(toRule).map((rule) => ({ ...rule, category: rule.category || UNNAMED }))
    const { rules, unmatched } = await api.previewRules(store.path, named)
    return { unmatched, byKey: new Map(drafts.map(({ key }, index) => [key, rules[index]])) }
  }),
)
const hasProblem = computed(() => rules.value.some(({ key }) => preview.value?.byKey.get(key)?.problem))

async function focus(index: number, selector: string): Promise<void> {
  await nextTick()
  list.value?.children[index]?.querySelector<HTMLElement>(selector)?.focus()
}

function add(): void {
  append([{ glob: '', category: '' }])
  void focus(rules.value.length - 1, 'input')
}

function shift(index: number, by: 1 | -1): void {
  const to = index + by
  if (!rules.value[to]) return
  // Moving an element takes the focus from it.
  const label = document.activeElement?.ariaLabel
  move(index, to)
  void focus(to, `[aria-label="${label}"]`)
}

function drop(index: number): void {
  remove(index)
  void focus(Math.min(index, rules.value.length - 1), 'input')
}

async function save(): Promise<void> {
  if (await catalog.setRules(store, rules.value.map(toRule))) toasts.confirm('The rules are saved')
}
</script>

<template>
  <div class="split">
    <form class="pane" aria-label="Rules" :aria-busy="loading" @submit.prevent="save">
      <div class="rules grow">
        <div v-if="rules.length" class="rule-fields caption" aria-hidden="true">
          <span />
          <span>Files like</span>
          <span>Category</span>
          <span>Date pattern</span>
        </div>
        <p v-else class="empty muted">
          No rules yet. A rule puts the files whose names match it into a category.
        </p>
        <div ref="list">
          <RuleRow
            v-for="(rule, index) in rules"
            :key="rule.key"
            :rule
            :place="index + 1"
            :is-last="index === rules.length - 1"
            :matches="preview?.byKey.get(rule.key)"
            @edit="edit(index, $event)"
            @move="shift(index, $event)"
            @remove="drop(index)"
          />
        </div>
        <div class="more row">
          <button type="button" class="button" @click="add"><Plus /> Add a rule</button>
          <button v-if="proposed.length" type="button" class="button quiet" @click="append(proposed)">
            <Lightbulb /> Add {{ counted(proposed.length, 'proposed rule') }}
          </button>
        </div>
        <section class="rest stack" aria-label="Left for default">
          <FailureText v-if="failure" class="danger" :failure />
          <template v-else-if="preview?.unmatched.count">
            <p>
              {{ counted(preview.unmatched.count, 'file') }} left for <strong>{{ DEFAULT_CATEGORY }}</strong>
            </p>
            <PathList label="Files that match no rule" :paths="preview.unmatched" />
          </template>
          <p v-else-if="preview" class="muted">
            No file is left for <strong>{{ DEFAULT_CATEGORY }}</strong>.
          </p>
        </section>
      </div>
      <footer class="row">
        <span class="cut grow muted">{{
          isChanged ? 'This is a preview. Nothing changes until you save.' : ''
        }}</span>
        <button type="button" class="button" :disabled="!isChanged" @click="discard">Discard</button>
        <button class="button primary" :disabled="!isChanged || (hasProblem && !loading)">
          Save the rules
        </button>
      </footer>
    </form>
    <RuleHelp />
  </div>
</template>

<style scoped>
.rules {
  padding: 12px 12px 16px 16px;
  overflow: auto;
}

.rule-fields {
  display: grid;
  grid-template-columns: 18px minmax(0, 5fr) minmax(0, 3fr) minmax(0, 3fr) 72px;
  gap: 6px 8px;
  align-items: center;
}

.empty {
  padding-top: 4px;
}

.more {
  margin: 12px 0 16px;
}

footer {
  padding: 8px 12px 8px 16px;
  border-top: 1px solid var(--line);
}
</style>
