<script setup lang="ts">
import type { Dataset } from '../../contract/dataset.ts'
import '../checks/checks.css'
import ListedRows from '../checks/ListedRows.vue'
import { provideLiveChecks } from '../checks/live-checks.ts'
import { counted } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'

defineProps<{ dataset: Dataset }>()
provideLiveChecks()
</script>

<template>
  <ModalDialog
    :title="`${counted(dataset.rows.setAside, 'row')} set aside`"
    description="They are counted, but are not in the table. Convert writes all of them beside its output."
    :width="900"
  >
    <ListedRows listing="set-aside" :size="12" />
  </ModalDialog>
</template>
