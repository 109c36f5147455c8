<script setup lang="ts">
import type { Bucket } from '../../contract/feeds/bucket.ts'

const bucket = defineModel<Bucket>({ required: true })
</script>

<template>
  <label>
    <span>Bucket</span>
    <input v-model="bucket.url" class="field" />
  </label>
</template>
