<script setup lang="ts">
import { computed, ref } from 'vue'
import { type Column, typeLabel } from '../../../contract/columns.ts'
import type { CategoryProbe, CategorySettings } from '../../../contract/catalog.ts'
import { api } from '../../connection/client.ts'
import { unhurried, useQuery } from '../../connection/use-query.ts'
import { columnOptions } from '../../opening/reading.ts'
import FailureText from '../../ui/FailureText.vue'
import ModalDialog from '../../ui/ModalDialog.vue'
import { oneLine } from '../../ui/values.ts'
import type { Category } from './use-category.ts'

const { category, before } = defineProps<{ category: Category; before: CategoryProbe }>()
const emit = defineEmits<{ close: [] }>()
const spec = ref('')

const { result, failure, loading } = useQuery(
  () => spec.value.trim(),
  unhurried(async (text) => {
    if (!text) return undefined
    const settings = await api.readColumnSpec(category.name, text)
    return { settings, after: await api.probeCategory(category.name, settings) }
  }),
)

const outcome = (column: Column | undefined, { read }: CategorySettings): string =>
  !column ? 'absent' : columnOptions(read, column.sourceName).leaveOut ? 'left out' : typeLabel(column.type)

// By place, since a spec also names the columns of files that have no header.
const effects = computed(() => {
  if (!result.value) return []
  const { after, settings } = result.value
  return after.columns.map((column, place) => {
    const old = before.columns.at(place)
    return {
      name: old && old.name !== column.name ? `${old.name} → ${column.name}` : column.name,
      from: outcome(old, category.settings.value),
      to: outcome(column, settings),
      examples: column.examples.map(oneLine).join(', '),
    }
  })
})
const warnings = computed(() => result.value?.after.notices.filter(({ level }) => level === 'warning') ?? [])

async function apply(): Promise<void> {
  if (result.value && (await category.save(result.value.settings))) emit('close')
}
</script>

<template>
  <ModalDialog
    title="Paste a column spec"
    description="A letter and a name for each column: S for text, I for integers, F for floats, X to leave it out. The date column keeps its dates."
    :width="640"
    @close="emit('close')"
  >
    <textarea
      v-model="spec"
      class="field mono"
      rows="3"
      aria-label="Column spec"
      placeholder="S:eventDate I:userID f:price"
      spellcheck="false"
    />
    <FailureText v-if="failure" class="danger" role="alert" :failure />
    <table v-else-if="effects.length" class="table" aria-label="Effect">
      <thead>
        <tr>
          <th class="wide">Column</th>
          <th>Now</th>
          <th>With the spec</th>
          <th class="wide">Examples</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ name, from, to, examples } in effects" :key="name">
          <td class="cut" :title="name">{{ name }}</td>
          <td class="muted">{{ from }}</td>
          <td>
            <component :is="from === to ? 'span' : 'strong'" :class="from === to ? 'muted' : 'accent'">{{
              to
            }}</component>
          </td>
          <td class="cut muted">{{ examples }}</td>
        </tr>
      </tbody>
    </table>
    <p v-for="{ message } in warnings" :key="message" class="warning selectable">{{ message }}</p>
    <template #actions>
      <button class="button" @click="emit('close')">Cancel</button>
      <button class="button primary" :disabled="!result || loading" @click="apply">Apply the spec</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
textarea {
  flex: none;
}

table {
  table-layout: fixed;
}

.wide {
  width: 31%;
}
</style>
