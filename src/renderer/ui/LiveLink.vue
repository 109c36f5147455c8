<script setup lang="ts">
import { ExternalLink } from '@lucide/vue'

/** In the window, main hands a link that asks for a new window to the system's browser. */
defineProps<{ href: string; name: string }>()
</script>

<template>
  <a
    class="row faint"
    :href
    target="_blank"
    rel="noreferrer"
    :title="href"
    :aria-label="`Live page of ${name}`"
  >
    <ExternalLink />
  </a>
</template>

<style scoped>
a {
  flex: none;
  border-radius: 3px;

  &:hover {
    color: var(--accent);
  }

  > svg {
    width: 13px;
    height: 13px;
  }
}
</style>
