<script setup lang="ts">
import { ArrowRightLeft, Database, FlaskConical, FolderOpen, LoaderCircle, Waypoints } from '@lucide/vue'
import { ref } from 'vue'
import icon from '../../../resources/icon.svg'
import type { Sample } from '../../contract/api.ts'
import { useCatalog } from '../catalog/catalog.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { runCommand } from '../shell/commands.ts'
import { useOpening } from './opening.ts'

const READS = ['CSV', 'TSV', 'JSON', 'XML', 'Excel', 'Parquet', 'ORC', 'Avro', 'Arrow', 'SequenceFile']
const UNPACKS = ['gzip', 'bzip2', 'zstd', 'xz', 'zip', 'tar', '7z']

const catalog = useCatalog()
const opening = useOpening()
const { result: samples } = useQuery(
  () => null,
  () => api.samples(),
)
const making = ref<string>()

async function openSample(sample: Sample): Promise<void> {
  making.value = sample.id
  await opening.openSample(sample)
  making.value = undefined
}
</script>

<template>
  <div class="welcome pane">
    <section class="zone stack">
      <img :src="icon" alt="" width="52" height="52" draggable="false" />
      <h1>Drop a file or a folder</h1>
      <p class="muted">
        Any size, packed or not. Sluice types every value, and nothing leaves this computer unless you send
        it.
      </p>
      <div class="actions row">
        <button class="button primary" @click="opening.browse('files')">Open files…</button>
        <button class="button" @click="opening.browse('folder')"><FolderOpen /> Open a folder…</button>
        <button class="button" title="Catalog a folder of feeds" @click="catalog.browse">
          <Database /> Add a store…
        </button>
        <button class="button" @click="runCommand('convert-many')"><ArrowRightLeft /> Convert many…</button>
        <button
          class="button"
          title="Import, collect, download and deliver"
          @click="runCommand('show-feeds')"
        >
          <Waypoints /> Set up a feed…
        </button>
      </div>
      <p class="small faint">{{ READS.join(' · ') }}<br />{{ UNPACKS.join(' · ') }}</p>
    </section>
    <section v-if="samples" class="stack">
      <h2 class="caption">Or try a synthetic sample</h2>
      <div class="samples">
        <button
          v-for="sample in samples"
          :key="sample.id"
          class="stack"
          :disabled="!!making"
          @click="openSample(sample)"
        >
          <strong class="row">
            <LoaderCircle v-if="making === sample.id" class="spin accent" />
            <FlaskConical v-else class="accent" />
            {{ sample.title }}
          </strong>
          <span class="muted">{{ sample.description }}</span>
        </button>
      </div>
    </section>
  </div>
</template>

<style scoped>
.welcome {
  gap: 24px;
  align-items: center;
  justify-content: safe center;
  padding: 24px;
  overflow: auto;

  > section {
    width: min(760px, 100%);
  }
}

.zone {
  align-items: center;
  padding: 44px 24px 32px;
  border: 1.5px dashed var(--line-strong);
  border-radius: 14px;
  text-align: center;
}

h1 {
  margin-top: 8px;
  font-size: var(--display);
  letter-spacing: -0.015em;
}

.actions {
  flex-wrap: wrap;
  justify-content: center;
  margin: 12px 0 16px;
}

.samples {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 12px;

  > button {
    gap: 4px;
    padding: 12px 14px;
    border: 1px solid var(--line);
    border-radius: 10px;

    &:enabled:hover {
      border-color: var(--accent);
    }
  }
}
</style>
