<script setup lang="ts">
import ModalDialog from './ModalDialog.vue'

defineProps<{ title: string; description: string; action: string }>()
const emit = defineEmits<{ confirm: []; close: [] }>()

function confirm(): void {
  emit('confirm')
  emit('close')
}
</script>

<template>
  <ModalDialog :title :description :width="460" @close="emit('close')">
    <template #actions>
      <button class="button" @click="emit('close')">Cancel</button>
      <button class="button primary" @click="confirm">{{ action }}</button>
    </template>
  </ModalDialog>
</template>
