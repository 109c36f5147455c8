<script setup lang="ts">
import { refAutoReset } from '@vueuse/core'
import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import { desktop } from '../connection/client.ts'

const { path } = defineProps<{ path: string }>()
const copied = refAutoReset(false, 1500)

async function copy(): Promise<void> {
  await navigator.clipboard.writeText(path)
  copied.value = true
}
</script>

<template>
  <button v-if="isBucketUrl(path)" class="button" :title="path" @click="copy">
    {{ copied ? 'Copied' : 'Copy the address' }}
  </button>
  <button v-else class="button" @click="desktop.call('showInFolder', path)">Show in folder</button>
</template>
