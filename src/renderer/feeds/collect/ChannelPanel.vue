<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core'
import { ref } from 'vue'
import { api, desktop } from '../../connection/client.ts'
import { useQuery } from '../../connection/use-query.ts'
import ConfirmDialog from '../../ui/ConfirmDialog.vue'
import { formatBytes, formatCount, formatMoment } from '../../ui/format.ts'
import { useToasts } from '../../ui/toasts.ts'

const LOOK_EVERY_MS = 1500

const { feedId } = defineProps<{ feedId: string }>()
const toasts = useToasts()
const isDiscarding = ref(false)
const {
  result: state,
  loading,
  retry: look,
} = useQuery(
  () => feedId,
  (id) => api.collectorChannel(id),
)
useIntervalFn(() => loading.value || look(), LOOK_EVERY_MS)

const tryAgain = (): unknown =>
  toasts.attempt('They were not put back', () => api.collectorRetry(feedId).then(look))
const discard = (): unknown =>
  toasts.attempt('They were not discarded', () => api.collectorDiscard(feedId).then(look))
</script>

<template>
  <div v-if="state" class="channel stack">
    <div class="row">
      <span class="grow" role="status" aria-label="In the channel">
        {{ formatCount(state.waiting) }} waiting, {{ formatCount(state.setAside) }} set aside,
        {{ formatBytes(state.bytes) }}
      </span>
      <template v-if="state.setAside">
        <button type="button" class="button" @click="tryAgain">Try again</button>
        <button type="button" class="button" @click="isDiscarding = true">Discard…</button>
      </template>
    </div>
    <ul v-if="state.setAside" aria-label="Set aside" tabindex="0">
      <li v-for="{ id, at, origin, reason, text, listing } in state.latest" :key="id" class="selectable">
        <div class="small muted cut">{{ formatMoment(at) }} · {{ origin }}</div>
        <div>
          {{ reason }}
          <button v-if="listing" type="button" class="link" @click="desktop.call('showInFolder', listing)">
            Show the rows
          </button>
        </div>
        <div v-if="text" class="mono small cut" :title="text">{{ text }}</div>
      </li>
    </ul>
    <ConfirmDialog
      v-if="isDiscarding"
      title="Discard what was set aside?"
      description="Events are gone for good. Files stay in their own folder, and are not taken again."
      action="Discard"
      @confirm="discard"
      @close="isDiscarding = false"
    />
  </div>
</template>

<style scoped>
.channel {
  grid-column: 1 / -1;
  gap: 8px;
  font-variant-numeric: tabular-nums;
}

ul {
  max-height: 240px;
  overflow: auto;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}

li {
  padding: 6px 10px;

  + li {
    border-top: 1px solid var(--line);
  }
}
</style>
