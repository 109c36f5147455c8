<script setup lang="ts">
import { X } from '@lucide/vue'
import { computed } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import { useLayout } from '../shell/layout.ts'
import IconButton from '../ui/IconButton.vue'
import MessageBar from '../ui/MessageBar.vue'
import { useView } from '../view/use-view.ts'

const { dataset } = defineProps<{ dataset: Dataset }>()
const { tab, update } = useView()
const layout = useLayout()
const unseen = computed(() =>
  dataset.notices.filter(({ level, message }) => level === 'warning' && !tab.value.seen.includes(message)),
)
const hide = (): void => update({ seen: dataset.notices.map(({ message }) => message) })
</script>

<template>
  <MessageBar v-if="unseen.length" :message="unseen[0].message">
    <button class="button compact" @click="layout.dialog = 'notices'">
      Review{{ unseen.length > 1 ? ` all ${unseen.length}` : '' }}
    </button>
    <IconButton class="compact" :icon="X" label="Hide this warning" @click="hide" />
  </MessageBar>
</template>
