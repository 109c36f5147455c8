<script setup lang="ts">
import { ref } from 'vue'
import type { Store } from '../../../contract/catalog.ts'
import ReportCard from '../../reports/ReportCard.vue'
import ConfirmDialog from '../../ui/ConfirmDialog.vue'
import { useCatalog } from '../catalog.ts'

const STATES: Record<Store['shared'], string> = {
  absent:
    'Save the rules and settings as one small file in the folder, and a colleague who opens it gets the same catalog.',
  same: 'The rules and settings saved beside the data are the same as yours.',
  different: 'The rules and settings saved beside the data differ from yours.',
}

defineProps<{ store: Store }>()
const catalog = useCatalog()
const asking = ref<'share' | 'adopt'>()
</script>

<template>
  <ReportCard class="sharing" title="Sharing" :columns="5" role="region" aria-label="Sharing">
    <p v-if="store.state === 'offline'" class="muted">Needs the folder, which is offline.</p>
    <template v-else>
      <p :class="store.shared === 'different' ? 'warning' : 'muted'">{{ STATES[store.shared] }}</p>
      <div v-if="store.shared === 'absent'" class="row">
        <button class="button" @click="catalog.share(store)">Save beside the data</button>
      </div>
      <div v-else-if="store.shared === 'different'" class="row">
        <button class="button" @click="asking = 'adopt'">Take over the saved…</button>
        <button class="button" @click="asking = 'share'">Save mine…</button>
      </div>
    </template>
    <ConfirmDialog
      v-if="asking === 'adopt'"
      title="Take over the saved catalog?"
      description="The rules and settings beside the data replace yours for this store."
      action="Take over"
      @confirm="catalog.adopt(store)"
      @close="asking = undefined"
    />
    <ConfirmDialog
      v-if="asking === 'share'"
      title="Replace the saved catalog?"
      description="Your rules and settings replace those beside the data, which a colleague may have saved."
      action="Replace"
      @confirm="catalog.share(store)"
      @close="asking = undefined"
    />
  </ReportCard>
</template>

<style scoped>
.sharing {
  align-self: start;
}
</style>
