<script setup lang="ts">
import { Copy, X } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import { type Column, isNested } from '../../contract/columns.ts'
import { useQuery } from '../connection/use-query.ts'
import ColumnTitle from '../grid/ColumnTitle.vue'
import { useLayout } from '../shell/layout.ts'
import FailureText from '../ui/FailureText.vue'
import { counted, formatCount } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import ResizeHandle from '../ui/ResizeHandle.vue'
import { indentJson } from '../ui/values.ts'
import { useView } from '../view/use-view.ts'
import { safeValue } from './clipboard-text.ts'
import { copyText } from './copy.ts'
import { fetchRows } from './fetch-rows.ts'

/** Laying out more than this at once would stall the window. */
const CHARACTERS_PER_PAGE = 100_000

const { row, column } = defineProps<{ row: number; column: Column }>()
const { view, hasSteps } = useView()
const layout = useLayout()

const { result, failure, loading } = useQuery(
  () => ({ view: view.value, offset: row, limit: 1, columns: [column.name], lane: 'viewer' }),
  async (request) => {
    const {
      positions: [position],
      columns: [[value = null]],
    } = await fetchRows(request)
    return { position, value, text: value && isNested(column.type) ? indentJson(value) : value }
  },
)
const shownLength = ref(CHARACTERS_PER_PAGE)
watch(result, () => (shownLength.value = CHARACTERS_PER_PAGE))

/** A surrogate pair is one character. */
const characters = computed(() => result.value?.value?.replace(/[\uDC00-\uDFFF]/g, '').length)
const copy = (): Promise<void> => copyText('the value', () => safeValue(result.value?.value ?? null, column))
</script>

<template>
  <aside class="side" aria-label="Value" :style="{ width: `${layout.viewerWidth}px` }">
    <header class="row">
      <ColumnTitle class="grow" :column />
      <IconButton :icon="Copy" label="Copy the value" :disabled="loading || !result?.value" @click="copy" />
      <IconButton :icon="X" label="Close the viewer" @click="layout.viewerOpen = false" />
    </header>
    <div :key="result?.position" class="value grow" :class="{ loading }" tabindex="0">
      <FailureText v-if="failure" :failure />
      <template v-else-if="result?.text">
        <p
          class="text selectable"
          :class="{ json: isNested(column.type) }"
          v-text="result.text.slice(0, shownLength)"
        />
        <button v-if="result.text.length > shownLength" class="link" @click="shownLength *= 2">
          Show more
        </button>
      </template>
      <em v-else-if="result" class="faint">{{ result.text === null ? 'Missing' : 'Empty text' }}</em>
    </div>
    <footer v-if="result?.position !== undefined" class="row small muted figures">
      <span class="grow">{{
        hasSteps
          ? `Row ${formatCount(row + 1)} of those shown`
          : `Row ${formatCount(result.position + 1)} of the dataset`
      }}</span>
      <span v-if="characters">{{ counted(characters, 'character') }}</span>
    </footer>
    <ResizeHandle v-model="layout.viewerWidth" edge="left" :min="260" :max="800" />
  </aside>
</template>

<style scoped>
aside {
  max-width: 60%;
  border-left: 1px solid var(--line);
}

header {
  gap: 2px;
  padding: 7px 8px 7px 14px;
  border-bottom: 1px solid var(--line);
}

.value {
  padding: 12px 14px;
  overflow: auto;
}

.loading {
  opacity: 0.45;
  transition: opacity 0.2s 0.2s;
}

.text {
  line-height: 1.6;
  white-space: pre-wrap;
}

.json {
  font-family: var(--mono);
  font-size: var(--small);
}

footer {
  padding: 6px 14px;
}
</style>
