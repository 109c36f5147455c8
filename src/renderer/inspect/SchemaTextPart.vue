<script setup lang="ts">
import { Copy, FileDown, Info, TriangleAlert } from '@lucide/vue'
import { computed, onBeforeUnmount, ref } from 'vue'
import type { SaveTarget } from '../../contract/desktop.ts'
import { type Dialect, DIALECTS } from '../../contract/inspect.ts'
import SaveDialog from '../checks/SaveDialog.vue'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { copyText } from '../data/copy.ts'
import { counted } from '../ui/format.ts'
import SegmentedControl from '../ui/SegmentedControl.vue'
import StateMessage from '../ui/StateMessage.vue'
import { useView } from '../view/use-view.ts'
import { useChoice } from './choices.ts'

const LANE = 'schema-text'
const SHOWN_CAVEATS = 200
const LABELS = Object.fromEntries(Object.entries(DIALECTS).map(([key, { label }]) => [key, label])) as Record<
  Dialect,
  string
>

const { dataset } = useView()
const [dialect, narrow, name] = [useChoice('dialect'), useChoice('narrow'), useChoice('name')]
const width = computed({
  get: () => (narrow.value ? 'narrow' : 'declared'),
  set: (value) => (narrow.value = value === 'narrow'),
})
const saving = ref(false)

const { result, failure, loading, retry } = useQuery(
  () => ({
    request: { dialect: dialect.value, narrow: narrow.value, name: name.value },
    version: [dataset.value.revision, dataset.value.columns.map((column) => column.name)],
  }),
  async ({ request }) => ({ ...(await api.schemaText(dataset.value.id, request, LANE)), request }),
)
onBeforeUnmount(() => loading.value && api.cancelLane(LANE))

/** Only the first narrow schema takes long, and the declared one must not stand in for it meanwhile. */
const schema = computed(() => (result.value?.request.narrow === narrow.value ? result.value : undefined))
const isReady = computed(() => schema.value && !loading.value)
const save = (target: SaveTarget): Promise<void> =>
  api.saveSchema(dataset.value.id, target, schema.value!.text)
</script>

<template>
  <div class="toolbar row">
    <SegmentedControl v-model="dialect" label="Target" :options="LABELS" />
    <span class="grow" />
    <button class="button" :disabled="!isReady" @click="saving = true"><FileDown /> Save…</button>
    <button class="button" :disabled="!isReady" @click="copyText('the schema', () => schema!.text)">
      <Copy /> Copy
    </button>
  </div>
  <div class="split">
    <StateMessage v-if="failure" title="The schema cannot be made" :failure>
      <button class="button" @click="retry">Try again</button>
    </StateMessage>
    <pre v-else-if="schema" class="text mono grow" role="document" aria-label="Schema text" tabindex="0">{{
      schema.text
    }}</pre>
    <StateMessage
      v-else
      :title="narrow ? `Profiling ${counted(dataset.columns.length, 'column')}` : 'Reading the types'"
      :detail="
        narrow ? 'The narrowest types depend on every value. The declared ones need no wait.' : undefined
      "
    />
    <aside class="inspector">
      <section class="stack">
        <h3>Types</h3>
        <SegmentedControl
          v-model="width"
          label="Types"
          :options="{ narrow: 'Narrowest', declared: 'As declared' }"
        />
        <p v-if="narrow" class="small muted">
          They fit these {{ counted(dataset.rows.kept, 'row') }}. A later file may hold a larger number,
          longer text or a missing value.
        </p>
        <p v-else class="small muted">
          As wide as the dataset declares them, which leaves room for later files.
        </p>
      </section>
      <section v-if="dialect !== 'orc'">
        <label class="stack">
          <h3>Name</h3>
          <input v-model="name" class="field" :placeholder="result?.name" spellcheck="false" />
        </label>
      </section>
      <section v-if="schema?.caveats.length" class="stack">
        <h3>Good to know</h3>
        <ul class="stack small" aria-label="Good to know">
          <li
            v-for="({ level, message }, index) in schema.caveats.slice(0, SHOWN_CAVEATS)"
            :key="index"
            class="row"
          >
            <TriangleAlert v-if="level === 'lossy'" class="warning" />
            <Info v-else class="faint" />
            <span class="grow selectable">{{ message }}</span>
          </li>
          <li v-if="schema.caveats.length > SHOWN_CAVEATS" class="muted">
            And {{ counted(schema.caveats.length - SHOWN_CAVEATS, 'other') }}.
          </li>
        </ul>
      </section>
    </aside>
  </div>
  <SaveDialog
    v-if="saving && schema"
    title="Save the schema"
    :description="`For ${LABELS[dialect]}, with the ${narrow ? 'narrowest' : 'declared'} types.`"
    :stem="schema.name.replace(/[\\/]/g, '_')"
    :extension="DIALECTS[dialect].extension"
    :write="save"
    @close="saving = false"
  />
</template>

<style scoped>
.toolbar {
  flex-wrap: wrap;
  padding: 7px 12px;
}

.text {
  padding: 14px 16px;
  overflow: auto;
  outline-offset: -2px;
  background: var(--panel);
  line-height: 1.65;
  user-select: text;
}

li.row {
  align-items: flex-start;
}
</style>
