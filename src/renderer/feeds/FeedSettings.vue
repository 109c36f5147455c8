<script setup lang="ts">
import { CircleCheck, LoaderCircle, PlugZap } from '@lucide/vue'
import { computed, nextTick, provide, reactive, shallowRef, useTemplateRef, watch } from 'vue'
import { type Failure, toFailure } from '../../contract/errors.ts'
import type { Feed, FeedSettings, SecretNeed } from '../../contract/feeds/feed.ts'
import { api } from '../connection/client.ts'
import { unhurried, useQuery } from '../connection/use-query.ts'
import FailureBox from './FailureBox.vue'
import { KINDS } from './kinds.ts'
import SecretField from './SecretField.vue'
import { PLACED_SECRETS } from './secrets.ts'

const { feed } = defineProps<{ feed: Feed }>()
const settings = defineModel<FeedSettings>({ required: true })
const kind = computed(() => KINDS[settings.value.kind])
const testSection = useTemplateRef('testSection')

const placed = reactive(new Map<symbol, string>())
provide(PLACED_SECRETS, placed)
const { result: reach, loading } = useQuery(
  () => settings.value,
  unhurried((given: FeedSettings) => api.feedReach(given)),
)
// While the answer is outdated, a secret that the form has just let go of is no leftover.
const needs = computed<SecretNeed[]>((shown = []) =>
  (loading.value ? shown : (reach.value?.secrets ?? [])).filter(
    ({ name }) => ![...placed.values()].includes(name),
  ),
)

/** Neither part is set while it is under way. */
const trial = shallowRef<{ found?: string[]; failure?: Failure }>()
const isTesting = computed(() => trial.value && !trial.value.found && !trial.value.failure)
watch(settings, () => (trial.value = undefined), { deep: true })

async function test(): Promise<void> {
  const own = (trial.value = {})
  const answer = await api.testFeed(feed).then(
    (found) => ({ found }),
    (error) => ({ failure: toFailure(error) }),
  )
  if (trial.value !== own) return
  trial.value = answer
  await nextTick()
  testSection.value?.scrollIntoView({ block: 'nearest' })
}
</script>

<template>
  <div class="feed-form">
    <component :is="kind.form" v-model="settings" v-bind="kind.showsState && { feedId: feed.id }" />
    <section v-if="needs.length">
      <h3>Secrets</h3>
      <SecretField v-for="need in needs" :key="need.name" :need is-leftover />
    </section>
    <section ref="testSection" class="test" aria-label="Connection test">
      <div class="row">
        <button class="button" :disabled="isTesting" @click="test">
          <LoaderCircle v-if="isTesting" class="spin" /><PlugZap v-else /> Test connection
        </button>
        <p class="hint">Reaches both ends, and changes nothing.</p>
      </div>
      <ul v-if="trial?.found" class="stack" role="status">
        <li v-for="line in trial.found" :key="line" class="row">
          <CircleCheck class="accent" /> <span class="grow selectable">{{ line }}</span>
        </li>
      </ul>
      <FailureBox v-if="trial?.failure" :failure="trial.failure" />
    </section>
  </div>
</template>

<style scoped>
.feed-form > section.test {
  border-bottom: 0;
}
</style>
