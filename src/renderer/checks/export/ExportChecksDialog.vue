<script setup lang="ts">
import type { Dataset } from '../../../contract/dataset.ts'
import { outputStem } from '../../../contract/output-names.ts'
import SaveDialog from '../SaveDialog.vue'
import { exportChecks } from './gather.ts'

defineProps<{ dataset: Dataset }>()
</script>

<template>
  <SaveDialog
    title="Export Profile and Checks"
    description="One HTML file to send to whoever supplies the data. It opens in a browser, offline."
    :stem="`${outputStem(dataset.name)}-checks`"
    extension=".html"
    :write="(target, signal, onProgress) => exportChecks(dataset, target, signal, onProgress)"
  >
    <p>
      It covers all rows, and shows some of the data: each column’s most common values, odd values,
      duplicates, and the text of damaged rows. It names the files, but not where they lie on this computer.
    </p>
  </SaveDialog>
</template>
