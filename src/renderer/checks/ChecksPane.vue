<script setup lang="ts">
import { FileDown, KeyRound, X } from '@lucide/vue'
import { computed, nextTick, onBeforeUnmount, ref, useTemplateRef, watch } from 'vue'
import { type CheckResult, CHECKS } from '../../contract/checks.ts'
import { useQuery } from '../connection/use-query.ts'
import '../reports/report.css'
import { runCommand } from '../shell/commands.ts'
import { counted } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import { keyboardIsFree } from '../ui/keys.ts'
import SegmentedControl from '../ui/SegmentedControl.vue'
import { useView } from '../view/use-view.ts'
import CheckCard from './CheckCard.vue'
import './checks.css'
import { CHECK_NAMES, PARTS, useCheckRuns, versionOf } from './checks.ts'
import DriftMatrix from './DriftMatrix.vue'
import FileTable from './FileTable.vue'
import FrequencyPart from './FrequencyPart.vue'
import KeyDialog from './KeyDialog.vue'
import { provideLiveChecks } from './live-checks.ts'
import { countFindings } from './verdict.ts'

const { dataset } = useView()
const runs = useCheckRuns()
const place = runs.placeOf(dataset.value.id)
const page = useTemplateRef('page')
const choosingKey = ref(false)
provideLiveChecks()

const version = computed(() => versionOf(dataset.value))
const key = computed(() => runs.keyOf(dataset.value))

/** While a check runs again, its earlier findings are of a table that is gone. */
function useCheck(input: () => unknown, ask: () => Promise<CheckResult> | undefined) {
  const { result, failure, loading, retry } = useQuery(input, ask)
  return computed(() => ({
    result: loading.value ? undefined : result.value,
    failure: failure.value,
    onRetry: retry,
  }))
}
const checks = CHECK_NAMES.map((name) => ({
  name,
  state: useCheck(
    () => version.value,
    () => runs.run(dataset.value, name),
  ),
}))
const keyCheck = useCheck(
  () => [version.value, key.value],
  () => runs.runKey(dataset.value),
)

const states = computed(() => [
  ...checks.map(({ state }) => state.value),
  ...(key.value.length ? [keyCheck.value] : []),
])
const running = computed(() => states.value.filter(({ result, failure }) => !result && !failure).length)
const verdict = computed(() => {
  const results = states.value.flatMap(({ result }) => result ?? [])
  const unfinished = states.value.length - results.length
  const found = countFindings(results)
  if (unfinished === 0) return found || `Nothing found in ${counted(dataset.value.rows.kept, 'row')}`
  return `${found && `${found} so far · `}${counted(unfinished, 'check')} ${running.value ? 'to go' : 'not finished'}`
})
const hasSeveralFiles = computed(
  () => checks.find(({ name }) => name === 'schemaDrift')!.state.value.result?.skipped !== true,
)

function showKey(): void {
  choosingKey.value = false
  Object.assign(place, { part: 'findings', scrollTop: 0 })
  page.value?.scrollTo({ top: 0 })
}

// Coming back from a finding's rows, the page is where it was left.
watch(running, () => page.value?.scrollTop === 0 && page.value.scrollTo({ top: place.scrollTop }), {
  flush: 'post',
})
watch(
  () => place.part,
  () => (place.scrollTop = 0),
)
onBeforeUnmount(() => (place.scrollTop = page.value?.scrollTop ?? 0))
void nextTick(() => keyboardIsFree() && page.value?.focus())
</script>

<template>
  <div class="toolbar row">
    <SegmentedControl v-model="place.part" label="Part of the checks" :options="PARTS" />
    <p class="verdict cut grow muted figures" role="status" aria-label="Verdict">{{ verdict }}</p>
    <button v-if="running" class="stop button quiet" @click="runs.stop()">Stop</button>
    <button class="button" @click="choosingKey = true"><KeyRound /> Check a key</button>
    <button class="button" @click="runCommand('export-checks')"><FileDown /> Export as HTML</button>
  </div>
  <FrequencyPart v-if="place.part === 'frequencies'" v-model="place.counted" />
  <article v-else ref="page" :key="place.part" class="report" tabindex="-1" aria-label="Checks">
    <div v-if="place.part === 'findings'" class="cards check-cards">
      <CheckCard v-if="key.length" title="Your key" v-bind="keyCheck">
        <IconButton class="compact" :icon="X" label="Forget this key" @click="delete runs.keys[dataset.id]" />
      </CheckCard>
      <CheckCard v-for="{ name, state } in checks" :key="name" :title="CHECKS[name]" v-bind="state.value">
        <button
          v-if="name === 'schemaDrift' && state.value.result?.findings.length"
          class="button compact"
          @click="place.part = 'files'"
        >
          Show by file
        </button>
      </CheckCard>
    </div>
    <div v-else :key="dataset.revision" class="cards check-cards">
      <DriftMatrix v-if="hasSeveralFiles" />
      <FileTable />
    </div>
  </article>
  <KeyDialog v-if="choosingKey" @close="choosingKey = false" @chosen="showKey" />
</template>

<style scoped>
.toolbar {
  padding-left: 12px;
}

.verdict {
  padding-left: 6px;
}

.stop {
  animation: appear 0.3s 0.3s both;
}

.cards {
  padding-top: 14px;
}
</style>
