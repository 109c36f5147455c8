<script setup lang="ts">
import { useTemplateRef } from 'vue'

defineProps<{ title: string; sections?: string[] }>()
const heading = useTemplateRef('heading')

function goTo(name: string): void {
  const section = heading.value?.parentElement?.querySelector<HTMLElement>(`section[aria-label="${name}"]`)
  section?.focus({ preventScroll: true })
  section?.scrollIntoView()
}
</script>

<template>
  <header ref="heading" class="row">
    <h1 class="cut selectable">{{ title }}</h1>
    <div class="about row grow muted"><slot /></div>
    <nav v-if="sections" class="row" aria-label="Parts of the report">
      <button v-for="name in sections" :key="name" class="button quiet compact" @click="goTo(name)">
        {{ name }}
      </button>
    </nav>
  </header>
</template>

<style scoped>
header.row {
  flex-wrap: wrap;
  gap: 0 14px;
  padding-block: 14px 10px;
}

h1 {
  padding-left: 2px;
  font-size: var(--display);
  letter-spacing: -0.015em;
}

.about {
  flex-basis: auto;
  margin-top: 4px;
}

nav {
  gap: 0;
  margin-top: 4px;
}
</style>
