<script setup lang="ts">
import { X } from '@lucide/vue'
import {
  DialogContent,
  DialogDescription,
  DialogOverlay,
  DialogPortal,
  DialogRoot,
  DialogTitle,
} from 'reka-ui'
import IconButton from './IconButton.vue'

const { width = 560 } = defineProps<{ title: string; description: string; width?: number }>()
const emit = defineEmits<{ close: [] }>()
</script>

<template>
  <DialogRoot open @update:open="emit('close')">
    <DialogPortal>
      <DialogOverlay class="veil">
        <DialogContent class="dialog floating" :style="{ width: `${width}px` }" @interact-outside.prevent>
          <header>
            <DialogTitle class="cut">{{ title }}</DialogTitle>
            <DialogDescription class="muted">{{ description }}</DialogDescription>
          </header>
          <div class="content stack"><slot /></div>
          <footer v-if="$slots.actions" class="row"><slot name="actions" /></footer>
          <IconButton class="close" :icon="X" label="Close" @click="emit('close')" />
        </DialogContent>
      </DialogOverlay>
    </DialogPortal>
  </DialogRoot>
</template>

<style scoped>
.veil {
  display: flex;
  align-items: center;
  justify-content: center;
  padding: 28px;
}

.dialog {
  position: relative;
  display: flex;
  flex-direction: column;
  max-height: 100%;
  border-radius: 12px;
}

header {
  display: grid;
  gap: 2px;
  padding: 18px 52px 10px 20px;
}

.content {
  gap: 12px;
  padding: 4px 20px 20px;
  overflow: auto;
}

footer {
  justify-content: flex-end;
  padding: 12px 20px;
  border-top: 1px solid var(--line);
}

.close {
  position: absolute;
  top: 14px;
  right: 14px;
}
</style>
