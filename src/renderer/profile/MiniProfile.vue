<script setup lang="ts">
import { computed } from 'vue'
import type { Failure } from '../../contract/errors.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { formatBrief, formatCount, formatShare } from '../ui/format.ts'
import { oneLine } from '../ui/values.ts'

const HEIGHT = 20
/** So that a few values make a few bars, not one block. */
const MIN_SLOTS = 10

const { profile, rows } = defineProps<{ profile?: ColumnProfile; failure?: Failure; rows: number }>()

/** Where few values repeat, their bars would say nothing. */
const counts = computed(() => {
  if (!profile || profile.distinct < 2) return []
  const repeats = profile.distinct <= MIN_SLOTS || profile.distinct < (rows - profile.nulls) / 2
  return (profile.bins.length > 0 ? profile.bins : repeats ? profile.top : []).map(({ count }) => count)
})
const bars = computed(() => {
  const most = Math.max(...counts.value)
  const heights = counts.value.map((count) => (count ? Math.max(1, (HEIGHT * count) / most) : 0))
  return heights.map((height, index) => `M${index} ${HEIGHT}v${-height}h.82v${height}z`).join('')
})
const caption = computed(() => {
  if (!profile?.distinct) return 'no values'
  const [only] = profile.top
  return profile.distinct === 1 && only
    ? `only ${oneLine(only.value) || '“ ”'}`
    : `${formatBrief(profile.distinct)} distinct`
})
const summary = computed(
  () => profile && `${formatCount(profile.distinct)} distinct, ${formatShare(profile.nulls, rows)} missing`,
)
</script>

<template>
  <span v-if="profile" class="mini" role="img" :aria-label="summary" :title="summary">
    <svg
      v-if="counts.length"
      :viewBox="`0 0 ${Math.max(counts.length, MIN_SLOTS)} ${HEIGHT}`"
      preserveAspectRatio="none"
    >
      <path :d="bars" />
    </svg>
    <span v-else class="cut small faint">{{ caption }}</span>
    <span class="present"
      ><span v-if="profile.nulls" :style="{ width: `${(100 * profile.nulls) / rows}%` }"
    /></span>
  </span>
  <span v-else-if="failure" class="mini small faint" :title="failure.message">no profile</span>
  <span v-else class="mini skeleton" />
</template>

<style scoped>
.mini {
  display: grid;
  grid-template: 20px 3px / minmax(0, 1fr);
  gap: 3px;
  align-items: end;
  width: 100%;
}

svg {
  width: 100%;
  height: 20px;
  fill: var(--bar);
}

.present {
  display: flex;
  justify-content: flex-end;
  height: 3px;
  overflow: clip;
  border-radius: 2px;
  background: var(--line);

  > span {
    min-width: 2px;
    background: light-dark(#e8a93c, #c08a35);
  }
}
</style>
