<script setup lang="ts">
import { ArrowDownToLine } from '@lucide/vue'
import { useEventListener } from '@vueuse/core'
import { ref } from 'vue'
import { desktop } from '../connection/client.ts'
import { useBatch } from '../convert/batch.ts'
import { useOpening } from './opening.ts'

const batch = useBatch()
const opening = useOpening()
/** Counts the elements entered and not yet left, since the two events overlap. */
const depth = ref(0)

function onFileDrag(
  name: 'dragenter' | 'dragleave' | 'dragover' | 'drop',
  handle?: (files: File[]) => void,
): void {
  useEventListener(window, name, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    // Any other effect could make a file manager delete the original.
    event.dataTransfer.dropEffect = 'copy'
    handle?.([...event.dataTransfer.files])
  })
}

onFileDrag('dragenter', () => depth.value++)
onFileDrag('dragleave', () => depth.value--)
onFileDrag('dragover')
onFileDrag('drop', (files) => {
  depth.value = 0
  void opening.openPaths(files.map((file) => desktop.pathOf(file)).filter(Boolean))
})
</script>

<template>
  <div v-if="depth > 0" class="drop">
    <div class="floating row">
      <ArrowDownToLine class="accent" />
      <h2>{{ batch.isGathering ? 'Drop to add' : 'Drop to open' }}</h2>
    </div>
  </div>
</template>

<style scoped>
.drop {
  position: fixed;
  inset: 8px;
  z-index: 40;
  display: grid;
  place-items: center;
  border: 2px dashed var(--accent);
  border-radius: 12px;
  background: var(--accent-soft);
  pointer-events: none;

  > div {
    padding: 14px 20px;
  }
}
</style>
