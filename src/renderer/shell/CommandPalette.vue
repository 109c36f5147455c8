<script setup lang="ts">
import {
  DialogContent,
  DialogDescription,
  DialogOverlay,
  DialogPortal,
  DialogRoot,
  DialogTitle,
} from 'reka-ui'
import { computed, ref } from 'vue'
import PickList from '../ui/PickList.vue'
import { bestMatches } from '../ui/ranking.ts'
import type { PaletteEntry } from './palette.ts'
import { usePaletteEntries } from './use-palette-entries.ts'

const emit = defineEmits<{ close: [] }>()
const entries = usePaletteEntries()
const query = ref('')
const found = computed(() =>
  query.value.trim()
    ? bestMatches(entries.value, query.value, ({ also = '', group }) => `${also} ${group}`).map((entry) => ({
        ...entry,
        group: '',
      }))
    : entries.value,
)

const opener = document.activeElement as HTMLElement | null
let picked: PaletteEntry | undefined

function pick(entry: PaletteEntry): void {
  picked = entry
  emit('close')
}

/** The focus goes back first, since a command may use it or move it. */
function finish(event: Event): void {
  event.preventDefault()
  opener?.focus()
  picked?.run()
}
</script>

<template>
  <DialogRoot open @update:open="emit('close')">
    <DialogPortal>
      <DialogOverlay class="veil">
        <!-- One Escape closes it, whatever has been typed. -->
        <DialogContent
          class="palette floating"
          @close-auto-focus="finish"
          @keydown.esc.capture.stop="emit('close')"
        >
          <DialogTitle class="unseen">Command palette</DialogTitle>
          <DialogDescription class="unseen">Type to search, and press Enter.</DialogDescription>
          <PickList
            v-model:query="query"
            label="Find a command, a dataset or a column"
            :items="found"
            :rows="14"
            @pick="pick"
          >
            <template #default="{ item }">
              <component :is="item.icon" class="muted" />
              <span class="cut grow">{{ item.name }}</span>
              <span class="note cut small muted figures">{{ item.note }}</span>
            </template>
            <template #none>Nothing here has this name. Some commands need an open dataset.</template>
          </PickList>
        </DialogContent>
      </DialogOverlay>
    </DialogPortal>
  </DialogRoot>
</template>

<style scoped>
.veil {
  display: grid;
  place-items: start center;
  padding-top: 64px;
}

.palette {
  width: 560px;
  padding: 12px 12px 8px;
  border-radius: 12px;
}

.note {
  max-width: 45%;
}
</style>
