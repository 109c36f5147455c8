<script setup lang="ts">
import type { Store } from '../../contract/catalog.ts'
import ConfirmDialog from '../ui/ConfirmDialog.vue'
import { useCatalog } from './catalog.ts'

const IN_FOLDER = 'Tables that were read stay in the workspace, and no file in the folder is touched.'
const IN_BUCKET =
  'It deletes its copies of the objects, and with them any table that is one Parquet object. Other tables stay, and the bucket is not touched.'

defineProps<{ store: Store }>()
const catalog = useCatalog()
</script>

<template>
  <ConfirmDialog
    :title="`Remove ${store.name}?`"
    :description="`Sluice forgets its index, its rules and its categories’ settings. ${store.bucket ? IN_BUCKET : IN_FOLDER}`"
    action="Remove the store"
    @confirm="catalog.remove(store)"
    @close="catalog.removing = undefined"
  />
</template>
