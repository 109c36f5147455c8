<script setup lang="ts">
import { oneLine } from '../../ui/values.ts'
import type { Scene } from './scene.ts'

defineProps<{
  scene: Scene
  /** Whether a brush picks each colour. */
  kept?: boolean[]
  pick?: (slot: number, adding: boolean) => void
}>()
</script>

<template>
  <div class="legend row small muted" role="group" aria-label="Legend">
    <span v-if="scene.data.color" class="caption cut">{{ scene.spec.color }}</span>
    <component
      :is="pick ? 'button' : 'span'"
      v-for="({ label }, slot) in scene.data.color?.slots"
      :key="slot"
      class="key row"
      :class="{ faded: kept?.[slot] === false }"
      :title="pick ? `${label}\nClick to select, and Shift-click to add` : label"
      :aria-pressed="pick && Boolean(kept?.[slot])"
      @click="pick?.(slot, $event.shiftKey)"
    >
      <span class="swatch" :style="{ background: scene.colors[slot] }" />
      <span class="cut">{{ oneLine(label) }}</span>
    </component>
    <span v-if="scene.shades" class="shades row figures">
      <span class="caption cut">{{ scene.shades.title }}</span>
      {{ scene.shades.ends[0] }}
      <span class="ramp">
        <span
          v-for="({ color, opacity }, index) in scene.shades.ramp"
          :key="index"
          :style="{ background: color, opacity }"
        />
      </span>
      {{ scene.shades.ends[1] }}
    </span>
  </div>
</template>

<style scoped>
.legend {
  flex-wrap: wrap;
  gap: 0 2px;

  > .caption {
    margin-right: 4px;
  }
}

.key {
  gap: 5px;
  max-width: 180px;
  padding: 2px 5px;
  border-radius: 4px;

  &.faded {
    opacity: 0.45;
  }
}

button.key:hover,
button.key[aria-pressed='true'] {
  background: var(--hover);
  color: var(--text);
}

.shades {
  gap: 6px;
  padding-block: 2px;

  .key + & {
    margin-left: 10px;
  }
}

.ramp {
  display: flex;
  flex: none;
  overflow: clip;
  border-radius: 3px;

  > span {
    width: 4px;
    height: 9px;
  }
}
</style>
