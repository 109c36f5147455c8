<script setup lang="ts">
import '../reports/report.css'
import '../checks/checks.css'

defineProps<{ label: string }>()
</script>

<template>
  <article class="report" tabindex="-1" :aria-label="label">
    <div class="cards"><slot /></div>
  </article>
</template>

<style scoped>
.cards {
  padding-top: 14px;
}
</style>
