<script setup lang="ts">
import { computed } from 'vue'
import { isNumeric } from '../../contract/columns.ts'
import { formatCount } from '../ui/format.ts'
import { oneLine } from '../ui/values.ts'
import { type Cell, type GridColumn, integersFrom, isInside, type Position, type Range } from './geometry.ts'

const { row, first, last, columns, cell, cursor, selection } = defineProps<{
  row: number
  first: number
  last: number
  columns: GridColumn[]
  cell: (position: Position) => Cell
  cursor: Position
  selection: Range
}>()

const cells = computed(() =>
  integersFrom(first, last).map((index) => {
    const { column, width, format } = columns[index]
    const position = { row, column: index }
    const value = cell(position)
    return {
      index,
      width,
      text: value ? oneLine(format(value)) : '',
      selected: isInside(position, selection),
      isCursor: cursor.row === row && cursor.column === index,
      looks: {
        number: isNumeric(column.type),
        figures: column.type.kind !== 'text',
        missing: value === null,
        empty: value === '',
        loading: value === undefined,
      },
    }
  }),
)
</script>

<template>
  <div class="grid-row" role="row" :aria-rowindex="row + 2">
    <div
      class="gutter small figures"
      :class="{ marked: row >= selection.top && row <= selection.bottom }"
      role="rowheader"
    >
      {{ formatCount(row + 1) }}
    </div>
    <div class="strip" role="presentation">
      <div
        v-for="{ index, width, text, selected, isCursor, looks } in cells"
        :id="isCursor ? `cell-${row}-${index}` : undefined"
        :key="index"
        class="cell cut"
        :class="[looks, { cursor: isCursor }]"
        role="gridcell"
        :aria-colindex="index + 2"
        :aria-selected="selected"
        :style="{ width: `${width}px` }"
        v-text="text"
      />
    </div>
  </div>
</template>

<style scoped>
.grid-row {
  display: flex;
  height: var(--row-height);
  line-height: calc(var(--row-height) - 1px);

  &:hover .strip {
    background: color-mix(in srgb, var(--hover) 60%, transparent);
  }
}

.gutter {
  z-index: 1;
  flex: none;
  width: var(--gutter);
  padding-right: 9px;
  border-right: 1px solid var(--line);
  background: var(--surface);
  color: var(--faint);
  text-align: right;

  &.marked {
    color: var(--accent);
  }
}

.strip {
  display: flex;
  translate: var(--strip-shift);
}

.cell {
  flex: none;
  padding: 0 10px;
  border: solid var(--line-soft);
  border-width: 0 1px 1px 0;
  white-space: pre;

  &[aria-selected='true'] {
    background: var(--accent-soft);
  }
}

.cursor {
  outline: 1.5px solid var(--cursor-colour);
  outline-offset: -1.5px;
}

.number {
  text-align: right;
}

.missing::after,
.empty::after {
  color: var(--faint);
  font-size: var(--small);
}

.missing::after {
  content: 'missing';
  font-style: italic;
  opacity: 0.75;
}

.empty::after {
  content: '“ ”';
}

.loading::after {
  display: inline-block;
  width: 60%;
  height: 8px;
  border-radius: 4px;
  background: var(--hover);
  content: '';
}
</style>
