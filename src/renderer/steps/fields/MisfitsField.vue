<script setup lang="ts">
import SelectField from './SelectField.vue'

const misfits = defineModel<'missing'>()
</script>

<template>
  <SelectField
    v-model="misfits"
    label="Misfits"
    :options="{ '': 'Stop, and show them', missing: 'Make them missing' }"
  />
</template>
