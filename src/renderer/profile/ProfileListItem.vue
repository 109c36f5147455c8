<script setup lang="ts">
import { computed } from 'vue'
import type { Column } from '../../contract/columns.ts'
import ColumnTitle from '../grid/ColumnTitle.vue'
import { formatShare } from '../ui/format.ts'
import MiniProfile from './MiniProfile.vue'
import { useProfile } from './use-profile.ts'

const { column } = defineProps<{ column: Column; rows?: number }>()
const { result, failure, loading } = useProfile(() => column, 'filtered')
const profile = computed(() => (loading.value ? undefined : result.value))
</script>

<template>
  <div class="item" role="option" :aria-label="column.name">
    <ColumnTitle :column />
    <MiniProfile :profile="rows ? profile : undefined" :failure :rows="rows ?? 0" />
    <span class="share small figures" :class="profile?.nulls ? 'muted' : 'faint'">
      {{ profile && rows ? formatShare(profile.nulls, rows) : '' }}
    </span>
  </div>
</template>

<style scoped>
.item {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 88px 44px;
  gap: 10px;
  align-items: center;
  margin: 1px 6px;
  padding: 0 10px;
  border-radius: var(--radius);

  @container (width < 250px) {
    grid-template-columns: minmax(0, 1fr) 44px;

    > .mini {
      display: none;
    }
  }

  &:hover {
    background: var(--hover);
  }

  &[aria-selected='true'] {
    background: var(--accent-soft);
  }
}

.share {
  text-align: right;
}
</style>
