<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Source } from '../../contract/recipe.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { sourceName } from '../datasets/describe.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import AnatomyPage from './AnatomyPage.vue'

/** For a file whose rows cannot be read. It shows only if the metadata can. */
const { file } = defineProps<{ file: Source }>()
const { result, loading } = useQuery(
  () => file,
  () => (file.category || file.parts?.length ? undefined : api.anatomy(file)),
)
const anatomy = computed(() => (loading.value ? undefined : result.value))
const isOpen = ref(false)
</script>

<template>
  <button v-if="anatomy" class="button" @click="isOpen = true">Inspect its metadata</button>
  <ModalDialog
    v-if="anatomy && isOpen"
    :title="sourceName(file)"
    description="Its rows cannot be read. This is what its metadata says."
    :width="1160"
    @close="isOpen = false"
  >
    <AnatomyPage class="page" :file :anatomy />
  </ModalDialog>
</template>

<style scoped>
.page {
  flex: auto;
  border-radius: 10px;
}
</style>
