<script setup lang="ts">
import type { Source } from '../../contract/recipe.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { sourceName } from '../datasets/describe.ts'
import StateMessage from '../ui/StateMessage.vue'

/** Shows its slot once the file's metadata is read, and reads that again for each `version`. */
const { file, version = '' } = defineProps<{ file: Source; version?: string }>()
const { result, failure, loading, retry } = useQuery(
  () => [file, version],
  () => api.anatomy(file),
)
</script>

<template>
  <StateMessage v-if="failure" :title="`${sourceName(file)} cannot be inspected`" :failure>
    <button class="button" @click="retry">Try again</button>
  </StateMessage>
  <StateMessage v-else-if="loading || !result" :title="`Reading the metadata of ${sourceName(file)}`" />
  <slot v-else :anatomy="result" />
</template>
