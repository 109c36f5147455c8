<script setup lang="ts">
import { computed, ref } from 'vue'
import { type Column, typeLabel } from '../../../contract/columns.ts'
import type { CategoryProbe } from '../../../contract/catalog.ts'
import { api } from '../../connection/client.ts'
import { unhurried, useQuery } from '../../connection/use-query.ts'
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

const effects = computed(() => {
  if (!result.value) return []
  const byName = (columns: Column[]) => new Map(columns.map((column) => [column.sourceName, column]))
  const [old, next] = [byName(before.columns), byName(result.value.after.columns)]
  return [...new Set([...next.keys(), ...old.keys()])].map((name) => {
    const [was, is] = [old.get(name), next.get(name)]
    const isLeftOut = result.value?.settings.read.columns?.[name]?.leaveOut
    return {
      name,
      from: was ? typeLabel(was.type) : 'new',
      to: is ? typeLabel(is.type) : isLeftOut ? 'left out' : 'gone',
      examples: (is ?? was)?.examples.map(oneLine).join(', '),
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
    description="A type and a name for each column, in order: S for text, I for integers, F for floats, X to leave it out."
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
          <th>Column</th>
          <th>Now</th>
          <th>With the spec</th>
          <th class="examples">Examples</th>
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

.examples {
  width: 38%;
}
</style>
