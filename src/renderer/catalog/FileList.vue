<script setup lang="ts">
import { FolderOpen, SearchX, Table2 } from '@lucide/vue'
import { useVirtualList } from '@vueuse/core'
import { computed, ref, useTemplateRef, watch } from 'vue'
import type { CatalogFile, FilesRequest, Store } from '../../contract/catalog.ts'
import { api, desktop } from '../connection/client.ts'
import { unhurried, useQuery } from '../connection/use-query.ts'
import { useOpening } from '../opening/opening.ts'
import { onCommands } from '../shell/commands.ts'
import { counted, formatBytes, formatMoment } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import SearchField from '../ui/SearchField.vue'
import StateMessage from '../ui/StateMessage.vue'
import { useToasts } from '../ui/toasts.ts'

const ROW_HEIGHT = 28
/** Three pages are held: the one in view, and those before and after. */
const PAGE = 100

/** Without `oneCategory`, each file's category is shown too. */
const { store, scope } = defineProps<{
  store: Store
  scope: Pick<FilesRequest, 'category' | 'from' | 'to'>
  oneCategory?: boolean
}>()
const opening = useOpening()
const toasts = useToasts()
const field = useTemplateRef('field')
const search = ref('')
const total = ref(0)

const { list, containerProps, wrapperProps, scrollTo } = useVirtualList(
  computed(() => new Array<null>(total.value).fill(null)),
  { itemHeight: ROW_HEIGHT, overscan: 4 },
)
const filter = computed(() => ({ ...scope, search: search.value.trim() }))
const offset = computed(() => Math.max(Math.floor((list.value[0]?.index ?? 0) / PAGE) - 1, 0) * PAGE)

const { result, failure, loading, retry } = useQuery(
  () => ({ ...filter.value, offset: offset.value, revision: store.revision }),
  unhurried(async ({ category, from, to, search, offset }) => ({
    offset,
    ...(await api.catalogFiles({ store: store.path, category, from, to, search, offset, limit: 3 * PAGE })),
  })),
)
watch(result, (now) => (total.value = now?.total ?? 0))
watch(
  () => JSON.stringify(filter.value),
  () => scrollTo(0),
)

const rows = computed(() =>
  list.value.map(({ index }) => ({ index, file: result.value?.files[index - result.value.offset] })),
)
const pathOf = ({ path }: CatalogFile): string => `${store.path}/${path}`

async function openAlone(file: CatalogFile): Promise<void> {
  const path = store.bucket
    ? await toasts.attempt(`Cannot fetch ${file.path}`, () => api.fetchObject(store.path, file.path))
    : pathOf(file)
  if (path) await opening.openPaths([path])
}

onCommands({ search: () => field.value?.focus() })
</script>

<template>
  <section class="files pane" :class="{ oneCategory }" aria-label="Files" :aria-busy="loading">
    <header class="toolbar row">
      <slot />
      <span class="grow muted figures" role="status" aria-label="Files found">{{
        result ? counted(total, 'file') : ''
      }}</span>
      <SearchField ref="field" v-model="search" label="Search paths" />
    </header>
    <div class="line head caption" aria-hidden="true">
      <span>Path</span>
      <span v-if="!oneCategory">Category</span>
      <span>Date</span>
      <span class="end">Size</span>
      <span class="end">Modified</span>
    </div>
    <StateMessage v-if="failure" title="The files could not be listed" :failure>
      <button class="button" @click="retry">Try again</button>
    </StateMessage>
    <p v-else-if="result && !total" class="none row muted">
      <SearchX /> {{ search ? 'No path holds that text.' : 'No files.' }}
    </p>
    <div v-bind="containerProps" class="list grow" tabindex="0" role="group" aria-label="List of files">
      <ul v-bind="wrapperProps">
        <li
          v-for="{ index, file } in rows"
          :key="index"
          class="line"
          :style="{ height: `${ROW_HEIGHT}px` }"
          :aria-posinset="index + 1"
          :aria-setsize="total"
        >
          <template v-if="file">
            <span class="cut selectable" :title="file.path">{{ file.path }}</span>
            <span v-if="!oneCategory" class="cut muted">{{ file.category }}</span>
            <span class="cut figures" :class="file.date ? 'muted' : 'faint'" :title="file.date ?? ''">{{
              file.date ?? 'none'
            }}</span>
            <span class="end muted figures">{{ formatBytes(file.bytes) }}</span>
            <span class="end muted figures">{{ formatMoment(file.modifiedAt) }}</span>
            <span v-if="store.state === 'online'" class="actions row">
              <IconButton
                class="compact"
                :icon="Table2"
                label="Open this file alone"
                @click="openAlone(file)"
              />
              <IconButton
                v-if="!store.bucket"
                class="compact"
                :icon="FolderOpen"
                label="Show in its folder"
                @click="desktop.call('showInFolder', pathOf(file))"
              />
            </span>
          </template>
          <span v-else class="skeleton">&nbsp;</span>
        </li>
      </ul>
    </div>
  </section>
</template>

<style scoped>
.files {
  --tracks: minmax(0, 1fr) minmax(0, 16%) 134px 60px 134px 48px;

  &.oneCategory {
    --tracks: minmax(0, 1fr) 134px 60px 134px 48px;
  }
}

.line {
  display: grid;
  flex: none;
  grid-template-columns: var(--tracks);
  column-gap: 12px;
  align-items: center;
  padding-left: 16px;
  border-bottom: 1px solid var(--line-soft);
}

.head {
  height: 28px;
  padding-right: 11px;
}

.list {
  scrollbar-gutter: stable;
}

.end {
  text-align: right;
  white-space: nowrap;
}

.actions {
  gap: 0;

  li:not(:hover, :focus-within) > & {
    opacity: 0.45;
  }
}

.none {
  padding: 14px 16px;
}
</style>
