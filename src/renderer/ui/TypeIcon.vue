<script setup lang="ts">
import {
  Binary,
  Braces,
  Brackets,
  Calendar,
  CalendarClock,
  CircleDashed,
  Clock,
  Hash,
  ToggleLeft,
  Type,
} from '@lucide/vue'
import type { Component } from 'vue'
import type { ColumnType, ScalarKind } from '../../contract/columns.ts'

defineProps<{ type: ColumnType }>()

const ICONS: Record<ScalarKind, Component> = {
  empty: CircleDashed,
  boolean: ToggleLeft,
  integer: Hash,
  float: Hash,
  decimal: Hash,
  date: Calendar,
  timestamp: CalendarClock,
  instant: CalendarClock,
  time: Clock,
  text: Type,
  binary: Binary,
  nested: Braces,
}
</script>

<template>
  <component :is="type.listDepth ? Brackets : ICONS[type.kind]" class="type-icon faint" />
</template>

<style scoped>
.type-icon {
  width: 13px;
  height: 13px;
}
</style>
