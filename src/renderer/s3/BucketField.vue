<script setup lang="ts">
import { computed, useId } from 'vue'
import { type Bucket, bucketSecrets } from '../../contract/feeds/bucket.ts'
import { api, desktop } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import SecretField from '../feeds/SecretField.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'

type Origin = Bucket['credentials']['from']
const ORIGINS: Record<Origin, string> = {
  secret: 'Typed in',
  csv: 'CSV file',
  profile: 'Profile',
  none: 'None',
}

const bucket = defineModel<Bucket>({ required: true })
const id = useId()
const { result: profiles } = useQuery(
  () => bucket.value.credentials.from === 'profile',
  (isWanted) => (isWanted ? api.s3Profiles() : []),
)
const needs = computed(() => bucketSecrets(bucket.value))

const typed = ({ target }: Event): string => (target as HTMLInputElement).value

function change(part: Partial<Bucket>): void {
  bucket.value = { ...bucket.value, ...part }
}

function chooseOrigin(from: Origin): void {
  if (from === 'profile') change({ credentials: { from, profile: 'default' } })
  else change({ credentials: from === 'csv' ? { from, path: '' } : { from } })
}

async function chooseCsv(): Promise<void> {
  const [path] = await desktop.call('choosePaths', 'files')
  if (path) change({ credentials: { from: 'csv', path } })
}
</script>

<template>
  <label>
    <span>Bucket</span>
    <input
      class="field"
      placeholder="s3://bucket/prefix"
      spellcheck="false"
      :value="bucket.url"
      @input="change({ url: typed($event) })"
    />
  </label>
  <slot />
  <label :for="`${id}-endpoint`"><span>Endpoint</span></label>
  <div class="row">
    <input
      :id="`${id}-endpoint`"
      class="field grow"
      placeholder="Amazon S3"
      spellcheck="false"
      :value="bucket.endpoint"
      @input="change({ endpoint: typed($event).trim() || undefined })"
    />
    <input
      class="field region"
      aria-label="Region"
      placeholder="Region"
      spellcheck="false"
      :value="bucket.region"
      @input="change({ region: typed($event).trim() || undefined })"
    />
  </div>
  <p v-if="/^http:/i.test(bucket.endpoint ?? '')" class="note small muted">
    With http, the data travels unencrypted.
  </p>
  <span class="muted">Access key</span>
  <SegmentedControl
    :model-value="bucket.credentials.from"
    label="Access key"
    :options="ORIGINS"
    @update:model-value="chooseOrigin"
  />
  <template v-if="bucket.credentials.from === 'csv'">
    <label :for="`${id}-csv`"><span>Key file</span></label>
    <div class="row">
      <input
        :id="`${id}-csv`"
        class="field grow"
        placeholder="As the AWS console saves it"
        spellcheck="false"
        :value="bucket.credentials.path"
        @input="change({ credentials: { from: 'csv', path: typed($event) } })"
      />
      <button type="button" class="button" @click="chooseCsv">Choose…</button>
    </div>
  </template>
  <label v-else-if="bucket.credentials.from === 'profile'">
    <span>Profile name</span>
    <input
      class="field"
      :list="`${id}-profiles`"
      spellcheck="false"
      :value="bucket.credentials.profile"
      @input="change({ credentials: { from: 'profile', profile: typed($event) } })"
    />
    <datalist :id="`${id}-profiles`">
      <option v-for="value in profiles" :key="value" :value />
    </datalist>
  </label>
  <p v-else-if="bucket.credentials.from === 'none'" class="note small muted">For a public bucket.</p>
  <p v-else-if="needs.length === 0" class="note small muted">
    Name the bucket, and its key is asked for here.
  </p>
  <SecretField v-for="(need, index) in needs" :key="index" :need />
</template>

<style scoped>
.region {
  flex: none;
  width: 112px;
}

.note {
  grid-column: 2;
}
</style>
