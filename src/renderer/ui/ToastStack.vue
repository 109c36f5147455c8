<script setup lang="ts">
import { CircleAlert, CircleCheck, X } from '@lucide/vue'
import FailureText from './FailureText.vue'
import IconButton from './IconButton.vue'
import { useToasts } from './toasts.ts'

const store = useToasts()
</script>

<template>
  <div class="toasts stack" aria-live="polite">
    <div
      v-for="toast in store.toasts"
      :key="toast.title"
      class="toast floating row"
      :role="toast.failure ? 'alert' : 'status'"
    >
      <CircleAlert v-if="toast.failure" class="danger" />
      <CircleCheck v-else class="accent" />
      <div class="grow selectable">
        <strong>{{ toast.title }}</strong>
        <FailureText v-if="toast.failure" :failure="toast.failure" />
      </div>
      <IconButton
        v-if="toast.failure"
        class="compact"
        :icon="X"
        label="Dismiss"
        @click="store.dismiss(toast)"
      />
    </div>
  </div>
</template>

<style scoped>
.toasts {
  position: fixed;
  right: 24px;
  bottom: 48px;
  z-index: 30;
  align-items: flex-end;
  pointer-events: none;

  /* A failure stays, and would cover the dialog's buttons. */
  body:has(.veil) & {
    top: 24px;
    bottom: auto;
  }
}

.toast {
  align-items: flex-start;
  max-width: 440px;
  padding: 10px 12px;
  pointer-events: auto;

  > svg {
    margin-top: 2px;
  }
}
</style>
