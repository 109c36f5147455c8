<script setup lang="ts">
import { Merge, X } from '@lucide/vue'
import { counted } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import { useMergeOffer } from './merge-offer.ts'

const offer = useMergeOffer()
</script>

<template>
  <li class="row muted">
    <Merge />
    <span class="cut grow">{{ counted(offer.paths.length, 'file') }} opened as separate tables</span>
    <button
      class="button compact"
      title="Read their rows into a new table, matching columns by name"
      @click="offer.accept"
    >
      Merge into one table
    </button>
    <IconButton class="compact" :icon="X" label="Keep them separate" @click="offer.dismiss" />
  </li>
</template>
