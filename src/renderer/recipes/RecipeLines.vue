<script setup lang="ts">
import type { RecipeLine } from '../../contract/recipe-words.ts'

defineProps<{ lines: RecipeLine[] }>()
</script>

<template>
  <ul>
    <li v-for="({ mark, words, isOff, code, within }, index) in lines" :key="index">
      <span v-if="mark" class="mark faint figures">{{ mark }}</span>
      <div class="stack grow">
        <p class="selectable" :class="{ faint: isOff }">
          {{ words }} <span v-if="isOff" class="tag">Off</span>
        </p>
        <pre v-if="code" class="code" tabindex="0">{{ code }}</pre>
        <RecipeLines v-if="within.length" class="inner" :lines="within" />
      </div>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
}

li {
  display: flex;
  gap: 6px;

  > .stack {
    gap: 4px;
  }
}

.mark {
  min-width: 16px;
}

/* Wrapped, so that nothing can lie out of sight at the end of a long line. */
.code {
  padding-block: 4px;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}

.inner {
  padding-left: 10px;
  border-left: 1px solid var(--line);
}
</style>
