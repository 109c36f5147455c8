<script setup lang="ts">
import { ref } from 'vue'
import type { Bucket } from '../../contract/feeds/bucket.ts'
import { api } from '../connection/client.ts'
import BucketDialog from './BucketDialog.vue'

/** `extension` is empty for a folder. */
const { stem, extension } = defineProps<{
  verb: 'Save' | 'Publish'
  stem: string
  extension: string
  disabled: boolean
}>()
const emit = defineEmits<{ choose: [path: string] }>()
const isOpen = ref(false)
const name = ref('')

function show(): void {
  name.value = stem + extension
  isOpen.value = true
}

async function choose(bucket: Bucket): Promise<void> {
  const whole = name.value.endsWith(extension) ? name.value : name.value + extension
  emit('choose', await api.chooseDestination(bucket, whole))
}
</script>

<template>
  <button class="button" :disabled @click="show">{{ verb }} to S3…</button>
  <BucketDialog
    v-if="isOpen"
    :title="`${verb} to S3`"
    description="It is written in the workspace and then uploaded. You are asked before an object is replaced."
    :action="verb"
    :submit="choose"
    @close="isOpen = false"
  >
    <label>
      <span>Name</span>
      <input v-model="name" class="field" required spellcheck="false" />
    </label>
  </BucketDialog>
</template>
