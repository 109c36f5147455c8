<script setup lang="ts">
import type { ChunkAnatomy } from '../../contract/anatomy.ts'
import { boundText, countText, encodingsText } from './wording.ts'

/** The statistics in a table's row. */
defineProps<{ chunk: ChunkAnatomy; withEncodings: boolean }>()
</script>

<template>
  <td class="figures">{{ countText(chunk.nulls) }}</td>
  <td
    v-for="(bound, side) in [chunk.min, chunk.max]"
    :key="side"
    class="cut bound"
    :title="bound ?? 'Not stated, or not to be trusted'"
  >
    {{ boundText(bound) }}
  </td>
  <td v-if="withEncodings" class="cut small muted" :title="chunk.encodings.join(', ')">
    {{ encodingsText(chunk.encodings) }}
  </td>
</template>

<style scoped>
.bound {
  font-variant-numeric: tabular-nums;
  user-select: text;
}
</style>
