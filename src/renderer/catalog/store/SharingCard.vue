<script setup lang="ts">
import { ref } from 'vue'
import { SHARED_FILE, type Store } from '../../../contract/catalog.ts'
import { type Bucket, objectUrl } from '../../../contract/feeds/bucket.ts'
import { api } from '../../connection/client.ts'
import ReportCard from '../../reports/ReportCard.vue'
import BucketDialog from '../../s3/BucketDialog.vue'
import ConfirmDialog from '../../ui/ConfirmDialog.vue'
import { useCatalog } from '../catalog.ts'

const STATES: Record<Store['shared'], string> = {
  absent:
    'Save the rules and settings as one small file in the folder, and a colleague who opens it gets the same catalog.',
  same: 'The rules and settings saved beside the data are the same as yours.',
  different: 'The rules and settings saved beside the data differ from yours.',
}

const { store } = defineProps<{ store: Store }>()
const catalog = useCatalog()
const asking = ref<'share' | 'adopt' | 'publish'>()

async function publish(bucket: Bucket, replace: boolean): Promise<string> {
  await api.publishCatalog(store.path, bucket, replace)
  return `Published ${objectUrl(bucket, SHARED_FILE)}`
}
</script>

<template>
  <ReportCard class="sharing" title="Sharing" :columns="5" role="region" aria-label="Sharing">
    <template #controls
      ><button class="link small" @click="asking = 'publish'">Publish to S3…</button></template
    >
    <p v-if="store.state === 'offline'" class="muted">
      Needs the {{ store.bucket ? 'bucket' : 'folder' }}, which is offline.
    </p>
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
    <BucketDialog
      v-if="asking === 'publish'"
      title="Publish the catalog"
      description="Whoever adds that prefix as a store gets these rules and settings. No data is uploaded."
      action="Publish"
      :submit="publish"
      @close="asking = undefined"
    />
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
