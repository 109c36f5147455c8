<script setup lang="ts">
import { PopoverContent, PopoverPortal, PopoverRoot, PopoverTrigger } from 'reka-ui'
import { watch } from 'vue'

defineProps<{ align: 'start' | 'end' }>()
const open = defineModel<boolean>('open', { required: true })

// A shortcut can open the panel from far away, so the focus goes back there and not to the trigger.
let opener: Element | null = null
watch(open, (isOpen) => isOpen && (opener = document.activeElement))

function restoreFocus(event: Event): void {
  if (!(opener instanceof HTMLElement && opener.isConnected) || document.activeElement !== document.body)
    return
  event.preventDefault()
  opener.focus()
}
</script>

<template>
  <PopoverRoot v-model:open="open">
    <PopoverTrigger as-child><slot name="trigger" /></PopoverTrigger>
    <PopoverPortal>
      <PopoverContent
        :align
        :side-offset="6"
        :collision-padding="8"
        as-child
        @close-auto-focus="restoreFocus"
      >
        <div class="popover floating"><slot /></div>
      </PopoverContent>
    </PopoverPortal>
  </PopoverRoot>
</template>

<style scoped>
.popover {
  width: 340px;
  padding: 14px;
}
</style>
