<script setup lang="ts">
import type { Server } from '../../contract/feeds/server.ts'

const server = defineModel<Server>({ required: true })
</script>

<template>
  <label>
    <span>Server</span>
    <input v-model="server.url" class="field" />
  </label>
</template>
