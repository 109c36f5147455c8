<script setup lang="ts" generic="Item extends { name: string }">
import { computed, ref } from 'vue'
import { contains, formatCount } from './format.ts'
import SearchField from './SearchField.vue'
import VirtualList from './VirtualList.vue'

const ROW_HEIGHT = 30
const MAX_ROWS_SHOWN = 10

const { items, noun } = defineProps<{ items: Item[]; noun: string }>()
const chosen = defineModel<Set<Item>>({ required: true })
const emit = defineEmits<{ activate: [item: Item] }>()

const query = ref('')
const shown = computed(() => items.filter(({ name }) => contains(name, query.value)))
const chosenShown = computed(() => shown.value.filter((item) => chosen.value.has(item)).length)
const allChosen = computed(() => chosenShown.value > 0 && chosenShown.value === shown.value.length)

function choose(some: Item[], on: boolean): void {
  chosen.value = on ? chosen.value.union(new Set(some)) : chosen.value.difference(new Set(some))
}
</script>

<template>
  <div class="check-list stack">
    <SearchField v-model="query" :label="`Search ${noun}`" />
    <div class="box framed">
      <label class="all row caption">
        <input
          type="checkbox"
          :checked="allChosen"
          :indeterminate="chosenShown > 0 && !allChosen"
          @change="choose(shown, !allChosen)"
        />
        <span class="grow">{{ query ? `All ${formatCount(shown.length)} found` : `All ${noun}` }}</span>
        <span class="figures">{{ formatCount(chosen.size) }} of {{ formatCount(items.length) }} chosen</span>
      </label>
      <VirtualList
        v-slot="{ item }"
        :items="shown"
        :item-height="ROW_HEIGHT"
        :style="{ height: `${Math.min(items.length, MAX_ROWS_SHOWN) * ROW_HEIGHT}px` }"
      >
        <label class="row" :title="item.name" @dblclick="emit('activate', item)">
          <input
            type="checkbox"
            :aria-label="item.name"
            :checked="chosen.has(item)"
            @change="choose([item], !chosen.has(item))"
          />
          <span class="cut grow">{{ item.name }}</span>
          <span class="small muted figures"><slot :item /></span>
        </label>
      </VirtualList>
    </div>
  </div>
</template>

<style scoped>
/* Where room is short the list shrinks, so that there is no second scrollbar around it. */
.box {
  display: flex;
  flex-direction: column;
  min-height: 0;
}

label {
  padding: 0 10px;

  &:hover {
    background: var(--hover);
  }
}

.all {
  flex: none;
  height: 30px;
  border-bottom: 1px solid var(--line);
}
</style>
