<script setup lang="ts">
import { Globe } from '@lucide/vue'
import { ref } from 'vue'
import type { OpenSite } from '../../datasets/sites.ts'
import { onCommands } from '../../shell/commands.ts'
import type { SiteSettings } from '../site/settings.ts'
import ExportDialog from './ExportDialog.vue'

const { sites } = defineProps<{ sites: OpenSite[]; settings: SiteSettings }>()
const open = ref(false)
onCommands(() => ({ 'export-website': sites.length > 0 && (() => (open.value = true)) }))
</script>

<template>
  <button class="button export" :disabled="sites.length === 0" @click="open = true">
    <Globe /> Export website
  </button>
  <ExportDialog v-if="open" :sites :settings @close="open = false" />
</template>

<style scoped>
.export {
  margin-left: 8px;
}
</style>
