<script setup lang="ts">
import { computed } from 'vue'
import type { Anatomy } from '../../contract/anatomy.ts'
import { groupsCalled } from '../../contract/inspect.ts'
import { capitalised } from '../../contract/text.ts'
import { formatCount } from '../ui/format.ts'

const MAX_MARKS = 120

/** The groups in the file's order. Where there are many, a mark stands for several and is filled as far as they are read. */
const { ruledOutBy, noun } = defineProps<{ ruledOutBy: number[]; noun: Anatomy['groupNoun'] }>()
defineEmits<{ pick: [index: number] }>()

const marks = computed(() => {
  const size = Math.ceil(ruledOutBy.length / MAX_MARKS)
  return Array.from({ length: Math.ceil(ruledOutBy.length / size) }, (_, mark) => {
    const [start, own] = [mark * size, ruledOutBy.slice(mark * size, (mark + 1) * size)]
    const read = own.filter((by) => by < 0).length
    const first = `${capitalised(groupsCalled(noun, own.length))} ${formatCount(start + 1)}`
    return {
      index: start + Math.max(own.indexOf(-1), 0),
      filled: read && Math.max(read / own.length, 0.15),
      label:
        own.length > 1
          ? `${first} to ${formatCount(start + own.length)}: ${formatCount(read)} read`
          : `${first}: ${read ? 'read' : 'skipped'}`,
    }
  })
})
</script>

<template>
  <div class="strip" role="figure" :aria-label="`${capitalised(groupsCalled(noun))} to read`">
    <button
      v-for="({ index, filled, label }, place) in marks"
      :key="place"
      :style="{ '--filled': `${100 * filled}%` }"
      :title="label"
      :aria-label="label"
      tabindex="-1"
      @click="$emit('pick', index)"
    />
  </div>
  <p class="row small muted"><span class="swatch read" /> Read <span class="swatch" /> Skipped</p>
</template>

<style scoped>
.strip {
  display: flex;
  gap: 2px;
  height: 36px;
}

button {
  flex: 1;
  min-width: 0;
  border-radius: 2px;
  background: linear-gradient(var(--accent) 0 0) bottom / 100% var(--filled) no-repeat var(--line);
  cursor: pointer;

  &:hover {
    outline: 2px solid var(--text);
  }
}

.swatch {
  margin-left: 6px;
  background: var(--line);

  &.read {
    margin-left: 0;
    background: var(--accent);
  }
}
</style>
