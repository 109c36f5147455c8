<script setup lang="ts">
import { computed, ref } from 'vue'
import type { RankedPost, Rankings } from '../../../contract/stack-exchange.ts'
import BarTable from '../../charts/BarTable.vue'
import { formatCount } from '../../ui/format.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import { siteLink } from '../links.ts'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import PostBody from './PostBody.vue'
import { POST_RANKINGS, type PostRanking } from './rankings.ts'

const ENDS = { top: 'Top 100', bottom: 'Bottom 10' }

const { rankings } = defineProps<{ rankings: Rankings }>()
const { address, live } = useSite()
const kind = ref<PostRanking>('questionsByScore')
const end = ref<keyof typeof ENDS>('top')
const chosenId = ref<number>()

const kinds = computed(
  () =>
    Object.fromEntries(
      Object.entries(POST_RANKINGS).flatMap(([key, { name }]) =>
        rankings[key as PostRanking] ? [[key, name]] : [],
      ),
    ) as Record<PostRanking, string>,
)
const about = computed(() => POST_RANKINGS[kind.value])
const posts = computed(() => rankings[kind.value]?.[end.value] ?? [])
const chosen = computed(() => posts.value.find(({ id }) => id === chosenId.value))
const titleOf = ({ id, title }: RankedPost): string => title ?? `Post ${id}`

const rows = computed(() =>
  posts.value.map((post) => ({
    label: titleOf(post),
    size: post.value,
    cells: [formatCount(post.value)],
    chosen: post === chosen.value,
    link: siteLink(address.value, about.value.link, post.id),
    pick: () => (chosenId.value = post === chosen.value ? undefined : post.id),
    showRows: live.value && (() => live.value?.showPost(post.id)),
  })),
)
</script>

<template>
  <ReportCard tall title="Posts" :columns="12">
    <template #controls>
      <SegmentedControl v-model="kind" label="Rank posts" :options="kinds" />
      <SegmentedControl v-model="end" label="End of the ranking" :options="ENDS" />
    </template>
    <div class="both">
      <BarTable
        :key="kind + end"
        label="Ranked posts"
        :headings="[about.link === 'a' ? 'Answer to' : 'Question', about.value]"
        :rows
        hint="Read this post"
        numbered
      />
      <PostBody :title="chosen && titleOf(chosen)" :row="chosen?.row" />
    </div>
  </ReportCard>
</template>

<style scoped>
.both {
  display: grid;
  grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
  gap: 20px;

  @container (width < 640px) {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
