<script setup lang="ts">
import { computed } from 'vue'
import type { Rankings } from '../../../contract/stack-exchange.ts'
import BarTable from '../../charts/BarTable.vue'
import { formatCount } from '../../ui/format.ts'
import { siteLink } from '../links.ts'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import { USER_RANKINGS } from './rankings.ts'

const { rankings } = defineProps<{ rankings: Rankings }>()
const { address, live } = useSite()

const lists = computed(() =>
  Object.entries(USER_RANKINGS).flatMap(([key, measure]) => {
    const rows = rankings[key as keyof typeof USER_RANKINGS]?.map(({ id, name, value }) => ({
      label: name ?? `User ${id}`,
      size: value,
      cells: [formatCount(value)],
      link: siteLink(address.value, 'users', id),
      showRows: live.value && (() => live.value?.showUser(id)),
    }))
    return rows ? { title: `Users by ${measure.toLowerCase()}`, measure, rows } : []
  }),
)
</script>

<template>
  <ReportCard v-for="{ title, measure, rows } in lists" :key="title" tall :title :columns="4">
    <BarTable :label="title" :headings="['User', measure]" :rows numbered />
  </ReportCard>
  <p v-if="lists.length === 0" class="card muted">
    Users are ranked once the site’s Users table has been read.
  </p>
</template>
