<script setup lang="ts">
import { ref } from 'vue'
import PageControls from '../checks/PageControls.vue'
import type { ChecksPage } from '../checks/export/page.ts'
import ProfileFigures from '../profile/ProfileFigures.vue'

/** Each column has a chart, and thousands at once would stall the browser. */
const SIZE = 60

defineProps<{ profiles: ChecksPage['profiles']; rows: number }>()
const offset = ref(0)
</script>

<template>
  <PageControls v-model="offset" :list="{ total: profiles.length }" :size="SIZE" label="Profile" />
  <div class="profiles">
    <ProfileFigures
      v-for="{ column, profile } in profiles.slice(offset, offset + SIZE)"
      :key="column.name"
      class="card"
      :column
      :profile
      :rows
      :listed="8"
      formatted
    />
  </div>
</template>

<style scoped>
/* No wider than a sheet of paper, as charts are not drawn again for printing. */
.profiles {
  --chart-height: 150px;

  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(500px, 100%), 1fr));
  gap: 8px;

  > .card {
    grid-column: auto;
    gap: 12px 24px;
    max-width: 680px;
    break-inside: avoid;
  }
}

@media print {
  .profiles {
    display: block;

    > .card {
      margin-bottom: 8px;
    }
  }
}
</style>
