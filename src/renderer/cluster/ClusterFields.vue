<script setup lang="ts">
import { computed, ref, useId } from 'vue'
import { type Cluster, clusterPassword, readClusterAddress, storageFault } from '../../contract/cluster.ts'
import { type Bucket, isBucketUrl, newBucket } from '../../contract/feeds/bucket.ts'
import FolderField from '../feeds/FolderField.vue'
import SecretField from '../feeds/SecretField.vue'
import TlsFields from '../feeds/TlsFields.vue'
import BucketField from '../s3/BucketField.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'

const cluster = defineModel<Cluster>({ required: true })
const id = useId()
const change = (part: Partial<Cluster>): void => void (cluster.value = { ...cluster.value, ...part })
const address = computed(() => readClusterAddress(cluster.value))
const password = computed(() => clusterPassword(cluster.value))
const fault = computed(() => cluster.value.storage && storageFault(cluster.value.storage))

const kind = ref(isBucketUrl(cluster.value.storage) ? 's3' : 'folder')
const bucket = computed({
  get: (): Bucket => ({ ...newBucket(), ...cluster.value.s3, url: cluster.value.storage }),
  set: ({ url, ...s3 }) => change({ storage: url, s3 }),
})

function takeFolder(storage: string): void {
  if (!isBucketUrl(storage)) return change({ storage, s3: undefined })
  kind.value = 's3'
  bucket.value = { ...newBucket(), url: storage }
}
</script>

<template>
  <label>
    <span>Thrift server</span>
    <input
      class="field"
      spellcheck="false"
      placeholder="spark://user@host:10000"
      :value="cluster.url"
      :aria-describedby="id"
      @input="change({ url: ($event.target as HTMLInputElement).value.trim() })"
    />
  </label>
  <p :id class="hint small muted">
    <template v-if="typeof address !== 'string'">
      {{
        address.httpPath ? 'Thrift over HTTP.' : 'Binary Thrift. For HTTP, add a path such as /cliservice.'
      }}
    </template>
    <template v-else-if="cluster.url">The address {{ address }}.</template>
    <template v-else>With no sign-in, or a user and a password. Kerberos is not supported.</template>
  </p>
  <template v-if="typeof address !== 'string'">
    <TlsFields :server="cluster" :uses-tls="address.usesTls" @change="change" />
    <SecretField :need="password!" />
  </template>
  <span class="muted">Storage</span>
  <SegmentedControl
    v-model="kind"
    label="Storage"
    :options="{ folder: 'Shared folder', s3: 'S3' }"
    @update:model-value="change({ storage: '', s3: undefined })"
  />
  <BucketField v-if="kind === 's3'" v-model="bucket" />
  <FolderField v-else :model-value="cluster.storage" label="Folder" @update:model-value="takeFolder" />
  <p class="hint small muted">
    <template v-if="fault">The storage {{ fault }}.</template>
    <template v-else-if="kind === 's3'">The key is for this computer. The cluster uses its own.</template>
    <template v-else>It must have this path on every machine. Sluice keeps its tables there.</template>
  </p>
</template>

<style scoped>
.hint {
  grid-column: 2;
  margin-top: -4px;
}

.form > .secret {
  grid-column: 2;
}
</style>
