<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { computed, useId } from 'vue'
import { toFailure } from '../../../contract/errors.ts'
import { DOWNLOAD_LIMITS } from '../../../contract/feeds/download.ts'
import { listedFiles } from '../../../contract/feeds/download-list.ts'
import { counted, formatCount } from '../../ui/format.ts'

/** A half-typed line is not yet a fault. */
const PAUSE_MS = 400
const NAMES_SHOWN = 3

const urls = defineModel<string[]>({ required: true })
const text = computed({
  get: () => urls.value.join('\n'),
  set: (typed) => (urls.value = typed ? typed.split('\n') : []),
})
const settled = refDebounced(text, PAUSE_MS)
const id = useId()

const reading = computed(() => {
  try {
    const names = listedFiles(settled.value.split('\n')).map(({ name }) => name)
    const shown = names.length > NAMES_SHOWN ? [...names.slice(0, 2), '…', names.at(-1)] : names
    return { words: names.length > 0 ? `${counted(names.length, 'file')}: ${shown.join(', ')}` : '' }
  } catch (error) {
    const { message, advice = '' } = toFailure(error)
    return { words: `${message} ${advice}`, isFault: true }
  }
})
</script>

<template>
  <label :for="id"><span class="first">URLs</span></label>
  <textarea
    :id
    v-model="text"
    class="field"
    spellcheck="false"
    placeholder="https://example.org/flights/{1987..2008}.csv.bz2"
    :aria-invalid="reading.isFault"
    :aria-describedby="`${id}-reading`"
  />
  <div class="hint">
    <p
      :id="`${id}-reading`"
      role="status"
      aria-label="Files in the list"
      :class="reading.isFault ? 'danger' : 'found'"
    >
      {{ reading.words }}
    </p>
    <p>
      One a line. {1987..2008}, {01..12} and {a,b} stand for each of their values, up to
      {{ formatCount(DOWNLOAD_LIMITS.files) }} files. To save a file under another name, add that after a
      space.
    </p>
  </div>
</template>

<style scoped>
.first {
  align-self: start;
  line-height: 28px;
}

textarea.field {
  min-height: 84px;
  max-height: 260px;
  field-sizing: content;
  word-break: break-all;
}

[role='status']:not(:empty) {
  margin-bottom: 2px;
  overflow-wrap: anywhere;
}

.found {
  color: var(--text);
}
</style>
