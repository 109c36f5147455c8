<script setup lang="ts">
import { computed, inject, ref, useId, watch } from 'vue'
import { toFailure } from '../../contract/errors.ts'
import type { SecretNeed } from '../../contract/feeds/feed.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { useToasts } from '../ui/toasts.ts'
import { PLACED_SECRETS, useSecrets } from './secrets.ts'

const PLACES = {
  'key-store': 'Kept, encrypted by the system’s key store.',
  memory: 'Kept until Sluice quits, since this system has no key store.',
  environment: 'Taken from the environment.',
}

/** A leftover is one that its feed's form has no place for. */
const { need, isLeftover } = defineProps<{ need: SecretNeed; isLeftover?: boolean }>()
const id = useId()
const secrets = useSecrets()
const toasts = useToasts()
const typed = ref('')
const { result: state } = useQuery(
  () => ({ name: need.name, changes: secrets.changes }),
  ({ name }) => api.secretState(name),
)
const placeholder = computed(() => (state.value?.keptIn ? '••••••••' : need.isOptional ? 'None' : 'Not set'))
const placed = isLeftover ? undefined : inject(PLACED_SECRETS, undefined)
watch(
  () => need.name,
  (name, _before, onCleanup) => {
    const field = Symbol()
    typed.value = ''
    placed?.set(field, name)
    onCleanup(() => placed?.delete(field))
  },
  { immediate: true },
)

function keep(value: string): void {
  typed.value = ''
  secrets.set(need.name, value).catch((error) => toasts.fail('It was not kept', toFailure(error)))
}
</script>

<template>
  <div class="secret stack">
    <label :for="id" class="muted">{{ need.label }}</label>
    <div class="row">
      <input
        :id
        v-model="typed"
        class="field grow"
        type="password"
        autocomplete="off"
        :placeholder
        @blur="typed && keep(typed)"
        @keydown.enter.prevent="typed && keep(typed)"
      />
      <button
        v-if="state?.keptIn && state.keptIn !== 'environment'"
        type="button"
        class="button"
        @click="keep('')"
      >
        Forget
      </button>
    </div>
    <p v-if="state" class="small muted">
      <template v-if="state.keptIn">{{ PLACES[state.keptIn] }}</template>
      <template v-else-if="!state.canKeep"
        >This system has no key store, so it is kept only until Sluice quits.</template
      >
      Without the window, set <span class="mono selectable">{{ state.variable }}</span>
    </p>
  </div>
</template>

<style scoped>
.secret {
  grid-column: 1 / -1;
  gap: 4px;
}
</style>
