<script setup lang="ts">
import { runCommand } from '../shell/commands.ts'
import { useFeedDrafts } from './drafts.ts'
import { KINDS } from './kinds.ts'

const drafts = useFeedDrafts()
</script>

<template>
  <div class="new pane">
    <header class="stack">
      <h1>New feed</h1>
      <p class="muted">
        A feed brings data in or sends it on: when you ask, on a schedule, or with sluice run. It reaches only
        the hosts that you name.
      </p>
    </header>
    <div class="kinds">
      <button
        v-for="{ label, description, icon, create } in KINDS"
        :key="label"
        class="stack"
        @click="drafts.add(label, create())"
      >
        <strong class="row"><component :is="icon" class="accent" /> {{ label }}</strong>
        <span class="muted">{{ description }}</span>
      </button>
    </div>
    <p><button class="link" @click="runCommand('open-recipe')">Open a feed’s recipe…</button></p>
  </div>
</template>

<style scoped>
.new {
  gap: 20px;
  align-items: center;
  justify-content: safe center;
  padding: 24px;
  overflow: auto;

  > * {
    width: min(600px, 100%);
  }
}

h1 {
  font-size: var(--display);
  letter-spacing: -0.015em;
}

.kinds {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(220px, 1fr));
  gap: 12px;

  > button {
    gap: 4px;
    padding: 14px 16px;
    border: 1px solid var(--line);
    border-radius: 10px;

    &:hover {
      border-color: var(--accent);
    }
  }
}
</style>
