<script setup lang="ts">
import { computed } from 'vue'
import RemovableChip from '../../ui/RemovableChip.vue'
import ToggleSwitch from '../../ui/ToggleSwitch.vue'
import PeriodPicker from '../PeriodPicker.vue'
import { useSite } from './context.ts'
import TagField from './TagField.vue'

const { parts, settings, change, toggleTag } = useSite()
const months = computed(() => parts.overview.result.value?.months.map(({ month }) => month) ?? [])
const addTag = (tag: string): void => change({ tags: [...new Set([...settings.value.tags, tag])] })
</script>

<template>
  <div class="report-bar toolbar row">
    <div class="row grow">
      <PeriodPicker :months :model-value="settings.period" @update:model-value="change({ period: $event })" />
      <TagField label="Filter by tag" :tags="parts.tags.result.value?.topTags ?? []" @add="addTag" />
      <RemovableChip
        v-for="tag in settings.tags"
        :key="tag"
        :label="`Chosen tag ${tag}`"
        @remove="toggleTag(tag)"
      >
        <strong class="cut">{{ tag }}</strong>
      </RemovableChip>
      <button
        v-if="settings.period || settings.tags.length"
        class="button quiet"
        @click="change({ period: null, tags: [] })"
      >
        Clear
      </button>
    </div>
    <ToggleSwitch
      :model-value="settings.withoutOwnAnswers"
      @update:model-value="change({ withoutOwnAnswers: $event })"
    >
      Leave out askers’ own answers
    </ToggleSwitch>
    <slot />
  </div>
</template>
