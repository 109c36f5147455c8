<script setup lang="ts">
import { CircleAlert, CircleCheck } from '@lucide/vue'
import type { Caveat } from '../../contract/data-type.ts'
import type { Failure } from '../../contract/errors.ts'
import FailureText from '../ui/FailureText.vue'
import CaveatList from './CaveatList.vue'

/** Says what a conversion will do, or why it cannot. Without either, it is still finding out. */
defineProps<{ caveats?: Caveat[]; failure?: Failure | null; allClear: string }>()
</script>

<template>
  <section aria-label="What will change" aria-live="polite" tabindex="0">
    <div v-if="failure" class="failure row" role="alert">
      <CircleAlert class="danger" />
      <FailureText class="grow" :failure />
      <slot />
    </div>
    <CaveatList v-else-if="caveats?.length" :caveats />
    <p v-else-if="caveats" class="row muted"><CircleCheck class="accent" /> {{ allClear }}</p>
  </section>
</template>

<style scoped>
/* Of one height, so that choosing a format does not move the dialog. */
section {
  flex: none;
  height: 104px;
  padding: 6px;
  overflow: auto;
  border: 1px solid var(--line);
  border-radius: 8px;

  > p,
  > .failure {
    justify-content: center;
    min-height: 100%;
  }
}

.failure {
  padding: 6px 12px;
  border-radius: var(--radius);
  background: var(--danger-soft);
}
</style>
