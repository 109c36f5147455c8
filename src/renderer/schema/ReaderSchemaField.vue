<script setup lang="ts">
import { useFileDialog } from '@vueuse/core'
import { useToasts } from '../ui/toasts.ts'

/** It is kept with the dataset, and a larger file is surely the data itself. */
const MAX_BYTES = 2 ** 22

defineProps<{ schema?: string }>()
const emit = defineEmits<{ change: [schema: string | undefined] }>()
const toasts = useToasts()
const { open, onChange } = useFileDialog({ accept: '.avsc,.json', multiple: false, reset: true })

onChange(async (files) => {
  const file = files?.[0]
  if (!file) return
  const title = `${file.name} was not used`
  if (file.size > MAX_BYTES)
    return toasts.fail(title, {
      kind: 'limit',
      message: 'It is too large for a schema.',
      advice: 'Choose an .avsc file.',
    })
  await toasts.attempt(title, async () => emit('change', await file.text()))
})
</script>

<template>
  <span class="muted" title="The Avro schema to read the rows as">Reader schema</span>
  <div class="row" role="group" aria-label="Reader schema">
    <button class="button compact" :title="schema" @click="open()">
      {{ schema ? 'Change…' : 'Choose a file…' }}
    </button>
    <button v-if="schema" class="link small" @click="emit('change', undefined)">Remove</button>
  </div>
</template>
