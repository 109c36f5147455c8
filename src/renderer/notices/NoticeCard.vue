<script setup lang="ts">
import { Info, Lightbulb, TriangleAlert } from '@lucide/vue'
import { computed } from 'vue'
import type { Notice } from '../../contract/dataset.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { oneLine } from '../ui/values.ts'

const LOOKS = {
  warning: { icon: TriangleAlert, tone: 'warning' },
  offer: { icon: Lightbulb, tone: 'accent' },
  info: { icon: Info, tone: 'faint' },
}

const { notice } = defineProps<{ notice: Notice }>()
const emit = defineEmits<{ choose: [change: ReadOptions] }>()

/** Left out where a choice's preview shows the same. */
const examples = computed(() => {
  const asLines = (values: string[] = []): string => values.map(oneLine).join('\n')
  const lines = asLines(notice.examples)
  return notice.choices?.some(({ preview }) => asLines(preview) === lines) ? '' : lines
})
</script>

<template>
  <li class="notice">
    <component :is="LOOKS[notice.level].icon" :class="LOOKS[notice.level].tone" />
    <div class="stack">
      <p class="selectable">{{ notice.message }}</p>
      <pre v-if="examples" class="code" tabindex="0" v-text="examples" />
      <div v-if="notice.choices?.length" class="choices">
        <button
          v-for="{ label, change, preview } in notice.choices"
          :key="label"
          :class="preview?.length ? 'previewed' : 'button'"
          :aria-label="label"
          @click="emit('choose', change)"
        >
          <span class="label cut">{{ label }}</span>
          <span v-for="(value, index) in preview" :key="index" class="cut small muted" :title="value">{{
            oneLine(value)
          }}</span>
        </button>
      </div>
    </div>
  </li>
</template>

<style scoped>
.notice {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 10px;
  padding: 14px 0;
  border-top: 1px solid var(--line);

  &:last-child {
    padding-bottom: 0;
  }

  > svg {
    margin-top: 2px;
  }
}

.choices {
  display: flex;
  flex-wrap: wrap;
  gap: 8px;
}

.label {
  font-weight: 500;
}

.previewed {
  display: grid;
  flex: 0 0 calc((100% - 16px) / 3);
  align-content: start;
  min-width: 0;
  padding: 8px 10px;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius);

  &:hover {
    border-color: var(--accent);
  }
}
</style>
