<script setup lang="ts">
import { computed, useTemplateRef, watchPostEffect } from 'vue'
import { type Place, useHelp } from './help.ts'
import { passagesOf } from './manual.ts'
import { MarkdownBlocks } from './markdown.ts'

const { place } = defineProps<{ place: Place }>()
const help = useHelp()
const box = useTemplateRef('box')
const page = computed(() => place.page)
const passages = computed(() => passagesOf(page.value))

watchPostEffect(() => {
  const index = passages.value.findIndex(({ heading }) => heading === place.heading)
  if (index > 0) box.value?.querySelectorAll('section')[index].scrollIntoView()
  else box.value?.scrollTo(0, 0)
})

defineExpose({ focus: () => box.value?.focus() })
</script>

<template>
  <div ref="box" class="scroller grow" role="region" :aria-label="passages[0].name" tabindex="0">
    <article class="selectable">
      <section v-for="{ name, heading, depth, blocks } in passages" :key="`${page}#${heading}`">
        <component :is="`h${depth}`">{{ name }}</component>
        <MarkdownBlocks :blocks :page :go="help.show" />
      </section>
    </article>
  </div>
</template>

<style scoped>
.scroller {
  overflow: auto;
  outline: none;
}

article {
  max-width: 860px;
  padding: 8px 40px 60vh;
  overflow-wrap: break-word;
  line-height: 1.6;
}

section {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
  padding-top: 24px;
}

h1 {
  font-size: var(--display);
  letter-spacing: -0.015em;
}

:deep(:is(ul, ol)) {
  padding-left: 20px;
  list-style: revert;
}

:deep(a) {
  color: var(--accent);
}

:deep(code) {
  padding: 1px 4px;
  border-radius: 4px;
  background: var(--hover);
  font: var(--small) var(--mono);
}

:deep(pre) {
  white-space: pre-wrap;
}

:deep(img) {
  width: 100%;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
</style>
