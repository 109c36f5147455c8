<script setup lang="ts">
import { computed } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import { formatCount, plural } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'

const { dataset } = defineProps<{ dataset: Dataset }>()
const description = computed(() => {
  const first =
    dataset.setAside.length < dataset.rows.setAside
      ? `These are the first ${formatCount(dataset.setAside.length)}. `
      : ''
  return `They are counted, but are not in the table. ${first}Convert writes all of them beside its output.`
})
</script>

<template>
  <ModalDialog :title="`${plural(dataset.rows.setAside, 'row')} set aside`" :description :width="820">
    <table class="table">
      <thead>
        <tr>
          <th class="line figures">Line</th>
          <th class="reason">Why</th>
          <th>As written</th>
        </tr>
      </thead>
      <tbody class="selectable">
        <tr v-for="({ file, line, reason, text }, index) in dataset.setAside" :key="index">
          <td class="figures muted" :title="file">{{ formatCount(line) }}</td>
          <td>{{ reason }}</td>
          <td><pre class="code" v-text="text" /></td>
        </tr>
      </tbody>
    </table>
  </ModalDialog>
</template>

<style scoped>
table {
  table-layout: fixed;
}

.line {
  width: 90px;
}

.reason {
  width: 34%;
}

pre {
  max-height: 110px;
  padding-block: 4px;
  white-space: pre-wrap;
}
</style>
