<script setup lang="ts">
import { ArrowLeft } from '@lucide/vue'
import { computed, onMounted, ref, useTemplateRef } from 'vue'
import { onCommands } from '../shell/commands.ts'
import IconButton from '../ui/IconButton.vue'
import { bestMatches } from '../ui/ranking.ts'
import SearchField from '../ui/SearchField.vue'
import { type Place, useHelp } from './help.ts'
import HelpPage from './HelpPage.vue'
import { PAGES, passagesOf } from './manual.ts'

const MAX_FOUND = 40
const LEAD_CHARACTERS = 24
const GROUPS = Map.groupBy(PAGES, ({ group }) => group)

const help = useHelp()
const field = useTemplateRef('field')
const reader = useTemplateRef('reader')
const query = ref('')
// The place was remembered by another release, perhaps.
const place = computed((): Place =>
  PAGES.some(({ name }) => name === help.place.page) ? help.place : { page: PAGES[0].name },
)

const passages = computed(() =>
  PAGES.flatMap(({ name: page, title }) => passagesOf(page).map((passage) => ({ ...passage, page, title }))),
)
const found = computed(() =>
  bestMatches(passages.value, query.value, ({ text, title }) => `${text} ${title}`).slice(0, MAX_FOUND),
)

function excerpt(text: string): string {
  const at = text.toLowerCase().indexOf(query.value.trim().toLowerCase().split(/\s/)[0])
  const from = text.lastIndexOf(' ', at - LEAD_CHARACTERS) + 1
  return `${from > 1 ? '…' : ''}${text.slice(from, from + 200)}`
}

function showFirst(): void {
  if (!query.value.trim() || found.value.length === 0) return
  const [{ page, heading }] = found.value
  help.show({ page, heading })
}

onCommands({ search: () => field.value?.focus() })
onMounted(() => reader.value?.focus())
</script>

<template>
  <div class="split">
    <div class="contents side">
      <header class="toolbar row">
        <IconButton :icon="ArrowLeft" label="Back" :disabled="!help.earlier.length" @click="help.back" />
        <SearchField
          ref="field"
          v-model="query"
          class="grow"
          label="Search the manual"
          @keydown.enter="showFirst"
        />
      </header>
      <nav v-if="query.trim()" aria-label="Passages found">
        <button
          v-for="{ page, heading, name, title, text } in found"
          :key="`${page}#${heading}`"
          class="found entry"
          :aria-current="page === place.page && heading === place.heading"
          @click="help.show({ page, heading })"
        >
          <strong class="cut">{{ name === title ? name : `${title} › ${name}` }}</strong>
          <span class="excerpt small muted">{{ excerpt(text) }}</span>
        </button>
        <p v-if="!found.length" class="none muted">No passage has all these words.</p>
      </nav>
      <nav v-else aria-label="Contents">
        <template v-for="[group, pages] in GROUPS" :key="group">
          <p class="group caption">{{ group }}</p>
          <button
            v-for="{ name, title } in pages"
            :key="name"
            class="entry row"
            :aria-current="name === place.page"
            @click="help.show({ page: name })"
          >
            {{ title }}
          </button>
        </template>
      </nav>
    </div>
    <HelpPage ref="reader" :place />
  </div>
</template>

<style scoped>
.contents {
  width: 264px;
  border-right: 1px solid var(--line);
}

header {
  gap: 4px;
  padding: 0 10px 0 6px;
}

nav {
  padding: 4px 6px 12px;
  overflow: auto;
}

.group,
.none {
  padding: 10px 8px 3px;
}

.found {
  display: grid;
  height: auto;
  padding-block: 6px;
}

.excerpt {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}
</style>
