<script setup lang="ts">
import { READ_AS } from '../../contract/recipe.ts'
import { sourceName } from '../datasets/describe.ts'
import { counted, formatCount } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { oneLine } from '../ui/values.ts'
import { columnOptions, type MisfitQuestion, useReading } from './reading.ts'

const { question } = defineProps<{ question: MisfitQuestion }>()
const reading = useReading()

function typeOf(column: string): string {
  const { readAs, dateFormat } = columnOptions(question.options, column)
  if (dateFormat) return `“${dateFormat}”`
  return readAs ? `“${READ_AS[readAs]}”` : 'its type'
}
</script>

<template>
  <ModalDialog
    title="Some values do not fit"
    :description="`The table stays as it is until you choose. The choice is remembered for ${sourceName(question.source)}.`"
    @close="reading.answer()"
  >
    <section v-for="{ column, count, examples } in question.misfits" :key="column" class="stack">
      <p>
        <strong>{{ column }}</strong> has {{ counted(count, 'value') }} that cannot be read as
        {{ typeOf(column) }}.
      </p>
      <div class="examples">
        <table class="table">
          <thead>
            <tr>
              <th v-if="examples[0]?.file">File</th>
              <th class="line figures">Line</th>
              <th>Value</th>
            </tr>
          </thead>
          <tbody class="selectable">
            <tr v-for="({ file, line, value }, index) in examples" :key="index">
              <td v-if="examples[0]?.file" class="muted">{{ file }}</td>
              <td class="figures muted">{{ formatCount(line) }}</td>
              <td>{{ oneLine(value) }}</td>
            </tr>
          </tbody>
        </table>
      </div>
      <p v-if="count > examples.length" class="small muted">
        and {{ formatCount(count - examples.length) }} more
      </p>
    </section>
    <p class="muted">
      Made missing, their rows stay. Set aside, their rows leave the table. Either way, a conversion lists the
      originals beside its output.
    </p>
    <template #actions>
      <button class="button" @click="reading.answer()">Cancel</button>
      <span class="grow" />
      <button class="button" @click="reading.answer('set-aside')">Set the rows aside</button>
      <button class="button primary" @click="reading.answer('missing')">Make them missing</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.examples {
  max-height: 220px;
  overflow: auto;
}

.line {
  width: 80px;
}
</style>
