<script setup lang="ts">
import { CircleAlert, LoaderCircle } from '@lucide/vue'
import type { Component } from 'vue'
import type { Failure } from '../../contract/errors.ts'
import FailureText from './FailureText.vue'

/** Fills a pane that has nothing else to show. With neither an icon nor a failure, it is loading. */
defineProps<{ title: string; icon?: Component; failure?: Failure; detail?: string }>()
</script>

<template>
  <div class="state pane" :class="{ loading: !icon && !failure }" :role="failure ? 'alert' : 'status'">
    <CircleAlert v-if="failure" class="danger" />
    <component :is="icon" v-else-if="icon" class="faint" />
    <LoaderCircle v-else class="spin accent" />
    <h2>{{ title }}</h2>
    <FailureText v-if="failure" :failure />
    <p v-if="detail" class="muted">{{ detail }}</p>
    <div v-if="$slots.default" class="actions row"><slot /></div>
  </div>
</template>

<style scoped>
.state {
  gap: 6px;
  align-items: center;
  justify-content: center;
  padding: 24px;
  text-align: center;

  > * {
    max-width: 520px;
  }

  > svg {
    width: 26px;
    height: 26px;
    margin-bottom: 4px;
  }
}

.loading {
  animation: appear 0.3s 0.2s both;
}

.actions {
  margin-top: 10px;
}
</style>
