<script setup lang="ts">
const on = defineModel<boolean>({ required: true })
</script>

<template>
  <label class="row"><input v-model="on" type="checkbox" role="switch" /> <slot /></label>
</template>

<style scoped>
label {
  flex: none;
  gap: 7px;
  line-height: 28px;
}

input {
  width: 26px;
  height: 15px;
  border-radius: 8px;
  outline-offset: 1px;
  appearance: none;
  background: radial-gradient(circle, white 5px, transparent 6px) left / 15px no-repeat var(--line-strong);
  transition: background 0.12s;

  &:checked {
    background-color: var(--accent);
    background-position: right;
  }
}
</style>
