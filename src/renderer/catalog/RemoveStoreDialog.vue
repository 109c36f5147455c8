<script setup lang="ts">
import type { Store } from '../../contract/catalog.ts'
import ConfirmDialog from '../ui/ConfirmDialog.vue'
import { useCatalog } from './catalog.ts'

defineProps<{ store: Store }>()
const catalog = useCatalog()
</script>

<template>
  <ConfirmDialog
    :title="`Remove ${store.name}?`"
    description="Sluice forgets its index, its rules and its categories’ settings. Tables that were read stay in the workspace, and no file in the folder is touched."
    action="Remove the store"
    @confirm="catalog.remove(store)"
    @close="catalog.removing = undefined"
  />
</template>
