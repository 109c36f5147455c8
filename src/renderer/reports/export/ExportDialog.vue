<script setup lang="ts">
import { CircleCheck } from '@lucide/vue'
import { onBeforeUnmount, ref, shallowRef } from 'vue'
import { type Failure, toFailure } from '../../../contract/errors.ts'
import { desktop } from '../../connection/client.ts'
import type { OpenSite } from '../../datasets/sites.ts'
import FailureText from '../../ui/FailureText.vue'
import { fileName, plural } from '../../ui/format.ts'
import ModalDialog from '../../ui/ModalDialog.vue'
import ProgressBar from '../../ui/ProgressBar.vue'
import { describeScope, type SiteSettings } from '../site/settings.ts'
import { INDEX_FILE } from './page.ts'
import { exportWebsite } from './website.ts'

const { sites, settings } = defineProps<{ sites: OpenSite[]; settings: SiteSettings }>()
const emit = defineEmits<{ close: [] }>()

const withBodies = ref(true)
const progress = shallowRef<{ site: string; fraction: number }>()
const failure = shallowRef<Failure>()
const written = ref<string>()
const stopping = new AbortController()
onBeforeUnmount(() => stopping.abort())

async function save(): Promise<void> {
  const path = await desktop.call('chooseNewFolder', `${sites.length > 1 ? 'sites' : sites[0].name}-report`)
  if (!path) return
  failure.value = undefined
  try {
    await exportWebsite({
      path,
      sites,
      settings,
      withBodies: withBodies.value,
      signal: stopping.signal,
      onProgress: (site, fraction) => (progress.value = { site, fraction }),
    })
    written.value = path
  } catch (error) {
    failure.value = toFailure(error)
  }
  progress.value = undefined
}
</script>

<template>
  <ModalDialog
    title="Export as a website"
    :description="`A new folder with an index and ${plural(sites.length, 'site page')}. It opens in a browser, offline.`"
    :width="500"
    @close="emit('close')"
  >
    <p v-if="written" class="row" role="status">
      <CircleCheck class="accent" />
      <strong class="selectable" :title="written">Wrote {{ fileName(written) }}</strong>
    </p>
    <template v-else-if="progress">
      <p class="cut muted">Gathering {{ progress.site }}</p>
      <ProgressBar label="Export" :fraction="progress.fraction" />
    </template>
    <template v-else>
      <p v-if="describeScope(settings).length">
        Filtered as it is now: {{ describeScope(settings).join(', ') }}.
      </p>
      <label class="row"
        ><input v-model="withBodies" type="checkbox" /> Include the text of the ranked posts</label
      >
      <FailureText v-if="failure" class="danger" role="alert" :failure />
    </template>
    <template #actions>
      <template v-if="written">
        <button class="button" @click="desktop.call('showInFolder', `${written}/${INDEX_FILE}`)">
          Show in folder
        </button>
        <button class="button primary" @click="emit('close')">Done</button>
      </template>
      <template v-else>
        <button class="button" @click="emit('close')">Cancel</button>
        <button class="button primary" :disabled="!!progress" @click="save">Save as…</button>
      </template>
    </template>
  </ModalDialog>
</template>
