<script setup lang="ts">
import { formatTemporal } from '../ui/values.ts'
import type { Imprint } from './single-file.ts'

defineProps<{ page: Imprint }>()
</script>

<template>
  <footer class="small muted">
    Made with Sluice on {{ formatTemporal(page.day) }}. <slot />
    <details>
      <summary>Licences of the code in this page</summary>
      <pre class="code" tabindex="0" v-text="page.licences" />
    </details>
  </footer>
</template>

<style scoped>
footer.small {
  padding-top: 20px;
}

pre {
  white-space: pre-wrap;
}

@media print {
  details {
    display: none;
  }
}
</style>
