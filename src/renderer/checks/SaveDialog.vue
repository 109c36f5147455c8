<script setup lang="ts">
import { CircleCheck } from '@lucide/vue'
import { onBeforeUnmount, ref, shallowRef } from 'vue'
import type { SaveTarget } from '../../contract/desktop.ts'
import { type Failure, toFailure } from '../../contract/errors.ts'
import { desktop } from '../connection/client.ts'
import ShowOutputButton from '../s3/ShowOutputButton.vue'
import ToBucketButton from '../s3/ToBucketButton.vue'
import FailureText from '../ui/FailureText.vue'
import { fileName } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import ProgressBar from '../ui/ProgressBar.vue'

/** Asks where a file should go, and has `write` make it. Closing the dialog aborts the signal. */
const { stem, extension, write } = defineProps<{
  title: string
  description: string
  stem: string
  extension: string
  write(target: SaveTarget, signal: AbortSignal, onProgress: (fraction: number) => void): Promise<unknown>
}>()
const emit = defineEmits<{ close: [] }>()

const target = shallowRef<SaveTarget>()
const failure = shallowRef<Failure>()
const state = ref<'choosing' | 'writing' | 'written'>('choosing')
const fraction = ref(0)
const stopping = new AbortController()
onBeforeUnmount(() => stopping.abort())

async function save(chosen: SaveTarget | null): Promise<void> {
  if (!chosen) return
  ;[target.value, failure.value, state.value] = [chosen, undefined, 'writing']
  try {
    await write(chosen, stopping.signal, (done) => (fraction.value = done))
    state.value = 'written'
  } catch (error) {
    ;[failure.value, state.value] = [toFailure(error), 'choosing']
  }
}

const choose = async (): Promise<void> =>
  save(await desktop.call('chooseSaveTarget', stem, extension, 'Export'))
</script>

<template>
  <ModalDialog :title :description :width="520" @close="emit('close')">
    <p v-if="target && state === 'written'" class="row" role="status">
      <CircleCheck class="accent" />
      <strong class="selectable" :title="target.path">Wrote {{ fileName(target.path) }}</strong>
    </p>
    <template v-else-if="target && state === 'writing'">
      <p class="cut muted">Writing {{ fileName(target.path) }}</p>
      <ProgressBar label="Export" :fraction />
    </template>
    <template v-else>
      <slot />
      <div v-if="target && failure" class="row" role="alert">
        <FailureText class="grow danger" :failure />
        <button v-if="failure.kind === 'exists'" class="button" @click="save({ ...target, replace: true })">
          Replace
        </button>
      </div>
    </template>
    <template #actions>
      <template v-if="target && state === 'written'">
        <ShowOutputButton :path="target.path" />
        <button class="button primary" @click="emit('close')">Done</button>
      </template>
      <template v-else>
        <button class="button" @click="emit('close')">Cancel</button>
        <ToBucketButton
          v-if="extension === '.html'"
          verb="Publish"
          :stem
          :extension
          :disabled="state === 'writing'"
          @choose="save({ path: $event, replace: false })"
        />
        <button class="button primary" :disabled="state === 'writing'" @click="choose">Save as…</button>
      </template>
    </template>
  </ModalDialog>
</template>
