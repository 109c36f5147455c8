<script setup lang="ts">
import { computed } from 'vue'
import { type Flag, FLAGS } from './layout.ts'

/** Without `flags`, no file came and none was expected. */
const { flags } = defineProps<{ flags?: Flag[] }>()
const look = computed(() =>
  flags ? (flags.includes('gap') ? 'gap' : flags.length ? 'odd' : 'usual') : 'idle',
)
</script>

<template>
  <span class="mark" :class="look" aria-hidden="true">{{
    flags?.map((flag) => FLAGS[flag].sign).join('')
  }}</span>
</template>

<style scoped>
.mark {
  display: grid;
  flex: none;
  place-content: center;
  min-width: 14px;
  height: 16px;
  border-radius: 3px;
  font-size: var(--small);
  font-weight: 700;
  letter-spacing: -0.08em;
  line-height: 1;
}

.idle {
  background: radial-gradient(circle, var(--line-strong) 1.2px, transparent 1.6px);
}

.usual {
  background: var(--bar);
}

.odd {
  box-shadow: inset 0 0 0 1px var(--warning);
  background: var(--warning-soft);
  color: var(--warning);
}

.gap {
  border: 1px dashed var(--danger);
  color: var(--danger);
}
</style>
