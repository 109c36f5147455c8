<script setup lang="ts">
import { useId } from 'vue'
import { desktop } from '../connection/client.ts'

defineProps<{ label: string }>()
const path = defineModel<string>({ required: true })
const id = useId()

async function choose(): Promise<void> {
  const [chosen] = await desktop.call('choosePaths', 'folder')
  if (chosen) path.value = chosen
}
</script>

<template>
  <label :for="id">
    <span>{{ label }}</span>
  </label>
  <div class="row">
    <input :id v-model="path" class="field grow" spellcheck="false" />
    <button type="button" class="button" @click="choose">Choose…</button>
  </div>
</template>
