<script setup lang="ts">
import { computedAsync } from '@vueuse/core'
import { ref } from 'vue'
import { toFailure } from '../../../contract/errors.ts'
import { useSite } from './context.ts'

const { row } = defineProps<{ title?: string; row?: number }>()
const { body } = useSite()
const loading = ref(false)
const post = computedAsync<{ text?: string | null; problem?: string }>(
  async () =>
    row === undefined
      ? {}
      : body(row).then(
          (text) => ({ text }),
          (error) => ({ problem: toFailure(error).message }),
        ),
  {},
  loading,
)
</script>

<template>
  <aside :key="row" class="stack" aria-label="Post" :aria-busy="loading">
    <p v-if="row === undefined" class="hint faint">Click a title to read the post.</p>
    <template v-else>
      <strong class="selectable">{{ title }}</strong>
      <div v-if="loading" class="skeleton grow" />
      <p v-else-if="post.problem" class="danger" role="alert">{{ post.problem }}</p>
      <p v-else-if="post.text" class="text selectable">{{ post.text }}</p>
      <p v-else class="faint">Its text is not here.</p>
    </template>
  </aside>
</template>

<style scoped>
aside {
  height: var(--chart-height);
  padding: 12px 14px;
  overflow: auto;
  border-radius: 8px;
  background: var(--panel);
}

.hint {
  margin: auto;
}

.text {
  line-height: 1.55;
  white-space: pre-wrap;
}
</style>
