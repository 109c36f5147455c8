<script setup lang="ts">
import { CircleCheck } from '@lucide/vue'
import { computed, onBeforeUnmount, ref, shallowRef } from 'vue'
import { type Failure, toFailure } from '../../../contract/errors.ts'
import { type Bucket, objectUrl } from '../../../contract/feeds/bucket.ts'
import { api, desktop } from '../../connection/client.ts'
import type { OpenSite } from '../../datasets/sites.ts'
import { useReadQueue } from '../../opening/read-queue.ts'
import BucketDialog from '../../s3/BucketDialog.vue'
import ShowOutputButton from '../../s3/ShowOutputButton.vue'
import FailureText from '../../ui/FailureText.vue'
import { counted, fileName } from '../../ui/format.ts'
import ModalDialog from '../../ui/ModalDialog.vue'
import ProgressBar from '../../ui/ProgressBar.vue'
import { describeScope, type SiteSettings } from '../site/settings.ts'
import { INDEX_FILE } from './page.ts'
import { exportWebsite, type WebsiteOrder } from './website.ts'

const { sites, settings } = defineProps<{ sites: OpenSite[]; settings: SiteSettings }>()
const emit = defineEmits<{ close: [] }>()

const queue = useReadQueue()
const withBodies = ref(true)
const progress = shallowRef<{ site: string; fraction: number }>()
const withoutUnread = ref(false)
const mayStart = computed(() => !progress.value && (!queue.busy || withoutUnread.value))
const failure = shallowRef<Failure>()
const written = ref<string>()
const isPublishing = ref(false)
const stopping = new AbortController()
onBeforeUnmount(() => stopping.abort())

function gather(save: WebsiteOrder['save']): Promise<void> {
  return exportWebsite({
    save,
    sites,
    settings,
    withBodies: withBodies.value,
    signal: stopping.signal,
    onProgress: (site, fraction) => (progress.value = { site, fraction }),
  }).finally(() => (progress.value = undefined))
}

async function save(): Promise<void> {
  const path = await desktop.call('chooseNewFolder', `${sites.length > 1 ? 'sites' : sites[0].name}-report`)
  if (!path) return
  failure.value = undefined
  try {
    await gather((files) => api.saveFolder(path, files))
    written.value = path
  } catch (error) {
    failure.value = toFailure(error)
  }
}

async function publish(bucket: Bucket, replace: boolean): Promise<void> {
  const url = objectUrl(bucket).slice(0, -1)
  await gather((files) => api.publishFiles(bucket, files, replace))
  written.value = url
}
</script>

<template>
  <ModalDialog
    title="Export as a website"
    :description="`A new folder with an index and ${counted(sites.length, 'site page')}. It opens in a browser, offline.`"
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
      <template v-if="queue.busy">
        <p class="warning" role="status">Waiting for the files that are still being read.</p>
        <label class="row"
          ><input v-model="withoutUnread" type="checkbox" /> Export now, without the sites and users in
          them</label
        >
      </template>
      <p v-if="describeScope(settings).length">
        Filtered as it is now: {{ describeScope(settings).join(', ') }}.
      </p>
      <label class="row"
        ><input v-model="withBodies" type="checkbox" /> Include the text of the ranked posts</label
      >
      <FailureText v-if="failure" class="danger" role="alert" :failure />
    </template>
    <BucketDialog
      v-if="isPublishing"
      title="Publish the website"
      description="The pages go below this prefix. Who may see them is up to the bucket’s own policy."
      action="Publish"
      :submit="publish"
      @close="isPublishing = false"
    />
    <template #actions>
      <template v-if="written">
        <ShowOutputButton :path="`${written}/${INDEX_FILE}`" />
        <button class="button primary" @click="emit('close')">Done</button>
      </template>
      <template v-else>
        <button class="button" @click="emit('close')">Cancel</button>
        <button class="button" :disabled="!mayStart" @click="isPublishing = true">Publish to S3…</button>
        <button class="button primary" :disabled="!mayStart" @click="save">Save as…</button>
      </template>
    </template>
  </ModalDialog>
</template>
