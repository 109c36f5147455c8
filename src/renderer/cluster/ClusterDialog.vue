<script setup lang="ts">
import { computed, ref, shallowRef, useId } from 'vue'
import { type Cluster, readClusterAddress, storageFault } from '../../contract/cluster.ts'
import { freeName } from '../steps/names.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { useToasts } from '../ui/toasts.ts'
import CheckOutcomes from './CheckOutcomes.vue'
import ClusterFields from './ClusterFields.vue'
import { useClusters } from './clusters.ts'
import { useClusterChecks } from './use-checks.ts'

const NEW: Cluster = { url: '', storage: '' }

const clusters = useClusters()
const toasts = useToasts()
const id = useId()
const { start, use } = clusters.editing!
/** The name that the one in the form is saved under, if it is. */
const savedAs = ref<string>()
const name = ref('')
const cluster = shallowRef(NEW)
const { outcomes, running, start: test, stop } = useClusterChecks(() => cluster.value)

const others = computed(() => clusters.saved.map((each) => each.id).filter((each) => each !== savedAs.value))
const isTaken = computed(() => others.value.includes(name.value.trim()))
const isWhole = computed(
  () => typeof readClusterAddress(cluster.value) !== 'string' && !storageFault(cluster.value.storage),
)

function show(saved?: string, unsaved = NEW): void {
  savedAs.value = saved
  name.value = saved ?? freeName('Spark', others.value, ' ')
  cluster.value = clusters.saved.find((each) => each.id === saved)?.cluster ?? unsaved
}
show(clusters.find(start)?.id, start)

const close = (): void => (clusters.editing = undefined)

const save = (): Promise<void> =>
  toasts.attempt('The cluster was not saved', async () => {
    await clusters.save({ id: name.value.trim(), cluster: cluster.value }, savedAs.value)
    close()
    use?.(cluster.value)
  })

async function remove(): Promise<void> {
  await clusters.remove(savedAs.value!)
  show(clusters.saved[0]?.id)
}
</script>

<template>
  <ModalDialog
    title="Clusters"
    description="Conversions, steps, SQL and reports can run on your Apache Spark, through its Thrift server."
    :width="900"
    @close="close"
  >
    <div class="halves">
      <form :id class="form" @submit.prevent="save">
        <label v-if="clusters.saved.length">
          <span>Cluster</span>
          <select
            class="field"
            aria-label="Cluster"
            :value="savedAs ?? ''"
            @change="show(($event.target as HTMLSelectElement).value || undefined)"
          >
            <option v-for="each in clusters.saved" :key="each.id" :value="each.id">{{ each.id }}</option>
            <option value="">A new one</option>
          </select>
        </label>
        <label>
          <span>Name</span>
          <input v-model="name" class="field" maxlength="60" spellcheck="false" :aria-invalid="isTaken" />
        </label>
        <p v-if="isTaken" class="taken small danger" role="alert">Another cluster has this name.</p>
        <ClusterFields :key="savedAs" v-model="cluster" />
      </form>
      <section class="stack">
        <div class="row">
          <h3 class="grow">What Sluice needs there</h3>
          <button class="button compact" :disabled="!isWhole" @click="running ? stop() : test()">
            {{ running ? 'Stop' : 'Test the connection' }}
          </button>
        </div>
        <CheckOutcomes :outcomes :running />
      </section>
    </div>
    <template #actions>
      <button v-if="savedAs" class="button quiet" title="Its datasets stay" @click="remove">Remove</button>
      <span class="grow" />
      <button class="button" @click="close">Cancel</button>
      <button class="button primary" :form="id" :disabled="!isWhole || isTaken || !name.trim()">
        {{ use ? 'Save and run there' : 'Save' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.halves {
  display: grid;
  grid-template-columns: minmax(0, 1fr) minmax(0, 340px);
  gap: 20px;
  min-height: 390px;
}

form {
  align-content: start;
  overflow-wrap: anywhere;
}

.taken {
  grid-column: 2;
}

section {
  padding: 10px 14px 14px;
  border-radius: var(--radius);
  background: var(--panel);
}
</style>
