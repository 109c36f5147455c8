<script setup lang="ts">
import { CircleCheck, LoaderCircle } from '@lucide/vue'
import { ref, shallowRef, useId, watch } from 'vue'
import { type Failure, toFailure } from '../../contract/errors.ts'
import { type Bucket, bucketLabel, newBucket } from '../../contract/feeds/bucket.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import FailureText from '../ui/FailureText.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import BucketField from './BucketField.vue'

/** `submit` may give a sentence to show. Without one, the dialog closes. */
const { start, submit } = defineProps<{
  title: string
  description: string
  action: string
  start?: Bucket
  submit(bucket: Bucket, replace: boolean): Promise<string | void>
}>()
const emit = defineEmits<{ close: [] }>()
const id = useId()
const bucket = shallowRef(start ?? newBucket())
const { result: known } = useQuery(
  () => null,
  async () =>
    start ? [] : [...new Map((await api.knownBuckets()).map((each) => [bucketLabel(each), each]))],
)
const isBusy = ref(false)
const failure = shallowRef<Failure>()
const outcome = ref<string>()
watch(bucket, () => (failure.value = undefined))

function takeKnown({ target }: Event): void {
  const select = target as HTMLSelectElement
  bucket.value = known.value![select.selectedIndex - 1][1]
  select.selectedIndex = 0
}

async function go(replace: boolean): Promise<void> {
  isBusy.value = true
  failure.value = undefined
  try {
    outcome.value = (await submit(bucket.value, replace)) ?? undefined
    if (!outcome.value) emit('close')
  } catch (error) {
    failure.value = toFailure(error)
  }
  isBusy.value = false
}
</script>

<template>
  <ModalDialog :title :description @close="emit('close')">
    <p v-if="outcome" class="row" role="status">
      <CircleCheck class="accent" />
      <strong class="selectable">{{ outcome }}</strong>
    </p>
    <form v-else :id class="form" @submit.prevent="isBusy || go(false)">
      <label v-if="known?.length">
        <span>Start from</span>
        <select class="field" @change="takeKnown">
          <option disabled selected>A place used before</option>
          <option v-for="[label] in known" :key="label">{{ label }}</option>
        </select>
      </label>
      <BucketField v-model="bucket"><slot /></BucketField>
    </form>
    <FailureText v-if="failure" class="danger" role="alert" :failure />
    <template #actions>
      <button v-if="outcome" class="button primary" @click="emit('close')">Done</button>
      <template v-else>
        <button class="button" @click="emit('close')">Cancel</button>
        <button v-if="failure?.kind === 'exists'" class="button" @click="go(true)">Replace</button>
        <button class="button primary" :form="id" :aria-busy="isBusy">
          <LoaderCircle v-if="isBusy" class="spin" />{{ action }}
        </button>
      </template>
    </template>
  </ModalDialog>
</template>

<style scoped>
form {
  overflow-wrap: anywhere;
}
</style>
