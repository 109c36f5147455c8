<script setup lang="ts">
defineProps<{ title: string; columns: number; note?: string; tall?: boolean }>()
</script>

<template>
  <div class="card stack" :class="{ tall }" :style="{ '--columns': columns }">
    <header class="row">
      <h3 class="grow">{{ title }}</h3>
      <slot name="controls" />
    </header>
    <slot />
    <p v-if="note" class="small muted">{{ note }}</p>
  </div>
</template>

<style scoped>
.tall {
  --chart-height: 282px;
}

header {
  flex-wrap: wrap;
  gap: 4px 12px;
  min-height: 24px;
}

h3 {
  flex-basis: auto;
}
</style>
