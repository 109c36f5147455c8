<script setup lang="ts">
import SelectField from '../../ui/SelectField.vue'

const misfits = defineModel<'missing'>()
</script>

<template>
  <SelectField
    v-model="misfits"
    label="Misfits"
    unset="Stop, and show them"
    :options="{ missing: 'Make them missing' }"
  />
</template>
