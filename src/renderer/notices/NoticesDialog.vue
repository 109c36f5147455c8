<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { useReading } from '../opening/reading.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import NoticeCard from './NoticeCard.vue'

const PAGE = 50
const URGENCY = { warning: 0, offer: 1, info: 2 }

const { dataset } = defineProps<{ dataset: Dataset }>()
const emit = defineEmits<{ close: [] }>()
const reading = useReading()
const shown = ref(PAGE)
const notices = computed(() => dataset.notices.toSorted((a, b) => URGENCY[a.level] - URGENCY[b.level]))

function choose(change: ReadOptions): void {
  void reading.change(dataset, change)
  emit('close')
}
</script>

<template>
  <ModalDialog
    title="Notices"
    :description="`What Sluice noticed in ${dataset.name}. A choice reads it again, and is remembered.`"
    :width="700"
    @close="emit('close')"
  >
    <ul>
      <NoticeCard v-for="(notice, index) in notices.slice(0, shown)" :key="index" :notice @choose="choose" />
    </ul>
    <button v-if="notices.length > shown" class="button" @click="shown += PAGE">Show more</button>
  </ModalDialog>
</template>
