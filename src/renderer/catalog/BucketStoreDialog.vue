<script setup lang="ts">
import type { Bucket } from '../../contract/feeds/bucket.ts'
import { api } from '../connection/client.ts'
import BucketDialog from '../s3/BucketDialog.vue'
import { useCatalog } from './catalog.ts'

defineProps<{ start?: Bucket }>()
const catalog = useCatalog()

async function add(bucket: Bucket): Promise<void> {
  void catalog.add(await api.addBucket(bucket))
}
</script>

<template>
  <BucketDialog
    :title="start ? 'Change the access' : 'Add an S3 bucket'"
    description="A prefix in a bucket is a store like a folder. Objects are fetched only when they are opened."
    :action="start ? 'Save and rescan' : 'Add the store'"
    :start
    :submit="add"
    @close="catalog.connecting = undefined"
  />
</template>
