<script setup lang="ts">
import { defineAsyncComponent } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import DataPane from '../data/DataPane.vue'
import type { Tab } from '../datasets/tabs.ts'
import MessageBar from '../ui/MessageBar.vue'
import { provideView } from '../view/use-view.ts'

const ProfilePane = defineAsyncComponent(() => import('../profile/ProfilePane.vue'))

const { dataset, tab } = defineProps<{ dataset: Dataset; tab: Tab }>()
const { section } = provideView(
  () => dataset,
  () => tab,
)
</script>

<template>
  <MessageBar v-for="{ message } in dataset.notices" :key="message" :message />
  <ProfilePane v-if="section === 'profile'" />
  <DataPane v-else />
</template>
