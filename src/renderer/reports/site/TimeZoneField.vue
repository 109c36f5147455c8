<script setup lang="ts">
const LOCAL = new Intl.DateTimeFormat().resolvedOptions().timeZone
const ZONES = [...new Set(['UTC', LOCAL, ...Intl.supportedValuesOf('timeZone')])]

const zone = defineModel<string>({ required: true })
</script>

<template>
  <select v-model="zone" class="field" aria-label="Time zone">
    <option v-for="name in ZONES" :key="name" :value="name">{{ name.replaceAll('_', ' ') }}</option>
  </select>
</template>

<style scoped>
select {
  width: 160px;
  height: 24px;
}
</style>
