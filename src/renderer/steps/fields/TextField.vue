<script setup lang="ts">
defineOptions({ inheritAttrs: false })
defineProps<{ label: string }>()
const text = defineModel<string>()
</script>

<template>
  <label>
    <span>{{ label }}</span>
    <input v-model="text" class="field" v-bind="$attrs" :data-blank="!text" />
  </label>
</template>
