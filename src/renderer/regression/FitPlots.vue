<script setup lang="ts">
defineProps<{ plot: object; response: string }>()
</script>

<template><div /></template>
