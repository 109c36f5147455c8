<script setup lang="ts">
import { computed } from 'vue'
import { asKind, isAdditive } from '../../contract/chart-choice.ts'
import { channelAxis } from '../../contract/chart-text.ts'
import { type ChartKind, type ChartSpec, DEFAULT_QUANTILES, MAX_QUANTILES } from '../../contract/charts.ts'
import { isTemporal } from '../../contract/columns.ts'
import ColumnField from '../ui/ColumnField.vue'
import SelectField from '../ui/SelectField.vue'
import { useView } from '../view/use-view.ts'
import AxisSettings from './AxisSettings.vue'
import KindPicker from './KindPicker.vue'
import MeasureSettings from './MeasureSettings.vue'
import { parseQuantiles, SCALES, SETTINGS } from './settings.ts'
import TypedField from './TypedField.vue'

const ORDERS = { value: 'Largest first', label: 'By label' }
const STACKS = { stacked: 'Stacked', grouped: 'Not stacked', share: 'Share of 100%' }

const { spec } = defineProps<{ spec: ChartSpec }>()
const emit = defineEmits<{ change: [spec: ChartSpec] }>()
const { columns } = useView()

const has = computed(() => SETTINGS[spec.kind])
const hasOrder = computed(() => {
  const x = columns.value.find(({ name }) => name === spec.x?.column)
  return ['bar', 'box'].includes(spec.kind) && x && !isTemporal(x.type) && spec.x?.bins === undefined
})
const hasStack = computed(
  () => ['bar', 'area', 'histogram'].includes(spec.kind) && spec.color !== undefined && isAdditive(spec),
)

const set = (change: Partial<ChartSpec>): void => emit('change', { ...spec, ...change })

/** A kind may have no place for some column or setting, so one that is tried after it starts from the same chart. */
let tried: { from: ChartSpec; made: string } | undefined

function setKind(kind: ChartKind): void {
  const from = tried?.made === JSON.stringify(spec) ? tried.from : spec
  const made = asKind(from, kind, columns.value)
  tried = { from, made: JSON.stringify(made) }
  emit('change', made)
}

function fewQuantiles(text: string): number[] | undefined {
  const quantiles = parseQuantiles(text)
  return quantiles && quantiles.length <= MAX_QUANTILES ? quantiles : undefined
}
</script>

<template>
  <div class="settings" role="group" aria-label="Chart settings">
    <KindPicker :model-value="spec.kind" @update:model-value="setKind" />
    <div class="part">
      <AxisSettings
        name="X"
        :axis="spec.x"
        :suits="has.x"
        grouped
        :optional="spec.kind === 'box'"
        @change="set({ x: $event })"
      />
      <SelectField
        v-if="hasOrder"
        label="Order"
        :model-value="spec.order"
        :options="ORDERS"
        unset="Automatic"
        @update:model-value="set({ order: $event })"
      />
    </div>
    <div class="part">
      <AxisSettings
        v-if="has.y"
        name="Y"
        :axis="spec.y"
        :suits="has.y"
        :grouped="channelAxis(spec, 'y') !== undefined"
        @change="set({ y: $event })"
      />
      <MeasureSettings v-if="has.measure" :measure="spec.measure" @change="set({ measure: $event })" />
      <TypedField
        v-if="spec.kind === 'bands'"
        label="Quantiles"
        :text="spec.quantiles?.join(', ') ?? ''"
        :placeholder="DEFAULT_QUANTILES.join(', ')"
        :rule="`Up to ${MAX_QUANTILES} numbers from 0 to 1`"
        :parse="fewQuantiles"
        @change="set({ quantiles: $event })"
      />
      <SelectField
        :label="['heat', 'scatter'].includes(spec.kind) ? 'Shading' : 'Scale'"
        :model-value="spec.scale"
        :options="SCALES"
        unset="Automatic"
        @update:model-value="set({ scale: $event })"
      />
    </div>
    <div class="part">
      <ColumnField
        v-if="has.color || spec.color !== undefined"
        label="Colour"
        :model-value="spec.color"
        :columns
        none="None"
        @update:model-value="set({ color: $event })"
      />
      <SelectField
        v-if="hasStack"
        label="Stacking"
        :model-value="spec.stack"
        :options="STACKS"
        unset="Automatic"
        @update:model-value="set({ stack: $event })"
      />
      <ColumnField
        label="Facets"
        :model-value="spec.facet"
        :columns
        none="None"
        @update:model-value="set({ facet: $event })"
      />
    </div>
  </div>
</template>

<style scoped>
/* A strip above the chart, or a panel beside it where there is room. */
.settings {
  display: grid;
  flex: none;
  grid-template-columns: repeat(auto-fill, minmax(108px, 1fr));
  gap: 6px 8px;
  align-content: start;
  padding: 8px 12px 10px;
  border-bottom: 1px solid var(--line);
}

.part {
  display: contents;
}

:deep(.setting) {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 2px 8px;
  align-content: start;
  align-items: center;

  > span {
    color: var(--muted);
    font-size: var(--small);
  }
}

@container builder (width >= 1000px) {
  .settings {
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    width: 264px;
    overflow: auto;
    border-bottom: 0;
    border-left: 1px solid var(--line);
  }

  .part {
    display: grid;
    gap: 6px;
    padding-top: 10px;
    border-top: 1px solid var(--line-soft);
  }

  :deep(.setting) {
    grid-template-columns: 62px minmax(0, 1fr);

    > span {
      font-size: var(--body);
    }
  }
}
</style>
