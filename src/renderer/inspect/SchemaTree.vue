<script setup lang="ts">
import { computed } from 'vue'
import type { SchemaNode } from '../../contract/anatomy.ts'
import { oneLine } from '../ui/values.ts'
import VirtualList from '../ui/VirtualList.vue'

const { schema } = defineProps<{ schema: SchemaNode[] }>()

const linesOf = (nodes: SchemaNode[], depth: number): (SchemaNode & { depth: number })[] =>
  nodes.flatMap((node) => [{ ...node, depth }, ...linesOf(node.children, depth + 1)])
const lines = computed(() => linesOf(schema, 0))
</script>

<template>
  <VirtualList
    v-slot="{ item }"
    class="tree"
    role="list"
    aria-label="Schema as stored"
    tabindex="0"
    :items="lines"
    :item-height="22"
  >
    <div
      class="line row"
      role="listitem"
      :aria-level="item.depth + 1"
      :style="{ '--depth': item.depth }"
      :title="`${item.name}: ${item.declared}`"
    >
      <span class="name cut">{{ oneLine(item.name) }}</span>
      <span class="cut grow mono muted">{{ item.declared }}</span>
    </div>
  </VirtualList>
</template>

<style scoped>
.tree {
  flex: 1 1 190px;
  min-height: 0;
  contain: size;
}

.line {
  padding-left: calc(var(--depth) * 14px);
  background: repeating-linear-gradient(90deg, transparent 0 4px, var(--line) 4px 5px, transparent 5px 14px)
    left / calc(var(--depth) * 14px) 100% no-repeat;
  user-select: text;
}

.name {
  max-width: 55%;
}
</style>
