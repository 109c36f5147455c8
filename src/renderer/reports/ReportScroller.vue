<script setup lang="ts">
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue'
import { keyboardIsFree } from '../ui/keys.ts'
import './report.css'
import { useReports } from './reports.ts'

/** Comes back to where the report was left, once it is `ready` and so has its full height. */
const { id, ready } = defineProps<{ id: string; ready: boolean }>()
const { scrolled } = useReports()
const page = useTemplateRef('page')

onMounted(() => keyboardIsFree() && page.value?.focus())
watch(
  () => ready,
  () => page.value?.scrollTop === 0 && page.value.scrollTo({ top: scrolled.get(id) }),
  { once: true, flush: 'post' },
)
onBeforeUnmount(() => scrolled.set(id, page.value?.scrollTop ?? 0))
</script>

<template>
  <article ref="page" class="report" tabindex="-1" aria-label="Report"><slot /></article>
</template>
