<script setup lang="ts">
import { ChevronDown } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { Column } from '../../../contract/columns.ts'
import ColumnList from '../../ui/ColumnList.vue'
import { counted, formatCount } from '../../ui/format.ts'
import PopoverPanel from '../../ui/PopoverPanel.vue'
import type { Suits } from '../kinds.ts'
import { namesOf } from '../names.ts'
import { useColumns } from './context.ts'

const MOST_NAMED = 8

/** Columns keep the order in which they are chosen. `none` says what it means to choose none. */
const { label = 'Columns' } = defineProps<{ label?: string; suits?: Suits; none?: string }>()
const names = defineModel<string[]>({ default: () => [] })
const { columns, byName } = useColumns()
const open = ref(false)
const picked = computed(() => new Map(names.value.map((name) => [name, ''])))
const gone = computed(() => names.value.filter((name) => !byName.value.has(name)))

function remove(some: string[]): void {
  names.value = [...new Set(names.value).difference(new Set(some))]
}

function add(some: string[]): void {
  names.value = [...new Set([...names.value, ...some])]
}

const toggle = (name: string): void => (names.value.includes(name) ? remove : add)([name])
const addAll = (found: Column[]): void => add(namesOf(found))
</script>

<template>
  <label>
    <span>{{ label }}</span>
    <PopoverPanel v-model:open="open" align="end">
      <template #trigger>
        <button
          type="button"
          class="field row"
          role="combobox"
          :aria-label="label"
          :data-blank="!names.length && !none"
        >
          <span v-if="names.length > MOST_NAMED" class="grow">{{ counted(names.length, 'column') }}</span>
          <span v-else-if="names.length" class="names row grow">
            <span v-for="name in names" :key="name" class="tag cut" :class="{ gone: !byName.has(name) }">{{
              name
            }}</span>
          </span>
          <span v-else class="cut grow faint">{{ none ?? 'Choose…' }}</span>
          <ChevronDown class="faint" />
        </button>
      </template>
      <ColumnList v-slot="{ found }" :columns :suits :picked multiple @pick="toggle($event.name)">
        <div class="row small">
          <span class="grow muted figures">{{ formatCount(names.length) }} chosen</span>
          <button class="button compact" @click="addAll(found)">Choose these</button>
          <button class="button compact" @click="remove(namesOf(found))">Clear these</button>
        </div>
      </ColumnList>
    </PopoverPanel>
  </label>
  <button v-if="gone.length" type="button" class="beside link small cut" @click="remove(gone)">
    Leave out
    {{ gone.length > 1 ? `${counted(gone.length, 'column')} that are` : `${gone[0]}, which is` }} not here
  </button>
</template>

<style scoped>
.field {
  gap: 5px;
  height: auto;
  min-height: 28px;
  padding: 3px 5px 3px 8px;
}

.names {
  flex-wrap: wrap;
  gap: 3px;
  margin-left: -4px;
}

.tag {
  color: var(--text);
}

.gone {
  color: var(--danger);
}
</style>
