<script setup lang="ts">
import type { ColumnOptions } from '../../contract/recipe.ts'
import ChoiceField from './ChoiceField.vue'
import { DATE_FORMATS, timeZones } from './choices.ts'

/** Two lines of a `.form`. */
defineProps<{ options: ColumnOptions }>()
const emit = defineEmits<{ change: [change: ColumnOptions] }>()
const zones = timeZones()
</script>

<template>
  <ChoiceField
    label="Date format"
    :value="options.dateFormat ?? ''"
    :choices="DATE_FORMATS"
    pattern=".*%.*"
    hint="Such as %d.%m.%Y %H:%M"
    @change="emit('change', { dateFormat: $event || undefined })"
  />
  <ChoiceField
    label="Time zone"
    :value="options.timeZone ?? ''"
    :choices="zones"
    pattern="\S+"
    hint="Such as Etc/GMT+5"
    @change="emit('change', { timeZone: $event || undefined })"
  />
</template>
