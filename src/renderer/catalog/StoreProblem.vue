<script setup lang="ts">
import { computed } from 'vue'
import type { Store } from '../../contract/catalog.ts'
import MessageBar from '../ui/MessageBar.vue'
import { useCatalog } from './catalog.ts'

const { store } = defineProps<{ store: Store }>()
const catalog = useCatalog()
const message = computed(() =>
  store.state === 'offline'
    ? `Offline. This is the index as it was, since ${store.path} cannot be reached. ${(store.bucket && store.problem) ?? ''}`.trim()
    : store.problem,
)
</script>

<template>
  <MessageBar v-if="message" :message>
    <button v-if="store.bucket" class="button compact" @click="catalog.connecting = { start: store.bucket }">
      Change the access…
    </button>
    <button class="button compact" @click="catalog.rescan(store)">Try again</button>
  </MessageBar>
</template>
