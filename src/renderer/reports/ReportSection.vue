<script setup lang="ts" generic="Result">
import type { Answer } from '../connection/use-query.ts'
import StateMessage from '../ui/StateMessage.vue'

/** Shows one part of a report. What was drawn stays, dimmed, while the next answer is on its way. */
defineProps<{ title: string; query: Answer<Result> & { retry?(): void }; untitled?: boolean }>()
defineSlots<{ default(props: { result: Result }): unknown }>()
</script>

<template>
  <section :aria-label="title" :aria-busy="query.loading.value" tabindex="-1">
    <h2 v-if="!untitled">{{ title }}</h2>
    <div class="cards">
      <StateMessage
        v-if="query.failure.value"
        class="card"
        title="These figures could not be worked out"
        :failure="query.failure.value"
      >
        <button class="button" @click="query.retry?.()">Try again</button>
      </StateMessage>
      <slot v-else-if="query.result.value !== undefined" :result="query.result.value" />
      <StateMessage v-else class="card waiting" title="Counting" detail="The first time takes longest." />
    </div>
  </section>
</template>

<style scoped>
section {
  outline: none;
}

h2 {
  padding: 24px 2px 10px;
}

.waiting {
  height: 300px;
}

[aria-busy='true'] > .cards:not(:has(> .waiting)) {
  opacity: 0.5;
  transition: opacity 0s 0.12s;
}
</style>
