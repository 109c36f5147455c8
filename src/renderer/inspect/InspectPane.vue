<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import { hasAnatomy } from '../../contract/inspect.ts'
import type { Source } from '../../contract/recipe.ts'
import SegmentedControl from '../ui/SegmentedControl.vue'
import { useView } from '../view/use-view.ts'
import AnatomyPage from './AnatomyPage.vue'
import { type InspectChoices, PARTS, useChoice } from './choices.ts'
import ComparePart from './ComparePart.vue'
import FilePicker from './FilePicker.vue'
import SchemaTextPart from './SchemaTextPart.vue'
import SkippingPart from './SkippingPart.vue'
import WithAnatomy from './WithAnatomy.vue'

const { dataset } = useView()
const chosen = useChoice('part')
const parts = computed(() => {
  const { text, compare } = PARTS
  return (hasAnatomy(dataset.value.layout.format) ? PARTS : { text, compare }) as Record<
    InspectChoices['part'],
    string
  >
})
const part = computed({
  get: () => (chosen.value in parts.value ? chosen.value : 'text'),
  set: (value) => (chosen.value = value),
})
const isAboutFile = computed(() => part.value === 'anatomy' || part.value === 'skipping')
const hasSeveralFiles = computed(() =>
  Boolean(dataset.value.source.category || dataset.value.source.parts?.length),
)
const picked = shallowRef<Source>()
const file = computed(() => (hasSeveralFiles.value ? picked.value : dataset.value.source))
</script>

<template>
  <div class="toolbar row">
    <SegmentedControl v-model="part" label="Part of the inspector" :options="parts" />
    <FilePicker v-if="hasSeveralFiles" v-show="isAboutFile" :key="dataset.revision" v-model="picked" />
  </div>
  <SchemaTextPart v-if="part === 'text'" />
  <ComparePart v-else-if="part === 'compare'" />
  <WithAnatomy v-else-if="file" v-slot="{ anatomy }" :file :version="dataset.revision">
    <AnatomyPage v-if="part === 'anatomy'" :file :anatomy />
    <SkippingPart v-else :file :anatomy />
  </WithAnatomy>
</template>

<style scoped>
.toolbar {
  justify-content: space-between;
  padding-left: 12px;
}
</style>
