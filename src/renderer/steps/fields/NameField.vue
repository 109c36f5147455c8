<script setup lang="ts">
import { useColumns } from './context.ts'
import TextField from './TextField.vue'

const name = defineModel<string>({ required: true })
const { byName } = useColumns()
</script>

<template>
  <TextField v-model="name" label="Name" placeholder="Of the new column" />
  <p v-if="byName.has(name)" class="beside small muted cut">Takes the place of {{ name }}.</p>
</template>
