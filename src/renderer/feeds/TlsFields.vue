<script setup lang="ts">
import { useId } from 'vue'
import type { Server } from '../../contract/feeds/server.ts'
import { desktop } from '../connection/client.ts'

defineProps<{ server: Server; usesTls: boolean }>()
const emit = defineEmits<{ change: [part: Partial<Server>] }>()
const id = useId()
const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value

async function choose(): Promise<void> {
  const [caFile] = await desktop.call('choosePaths', 'files')
  if (caFile) emit('change', { caFile })
}
</script>

<template>
  <label>
    <span>TLS</span>
    <select
      class="field"
      :value="usesTls ? 'verify' : 'off'"
      @change="emit('change', { tls: valueOf($event) as Server['tls'] })"
    >
      <option value="verify">On, and the certificate is verified</option>
      <option value="off">Off: the rows travel unencrypted</option>
    </select>
  </label>
  <template v-if="usesTls">
    <label :for="id"><span>Authority</span></label>
    <div class="row">
      <input
        :id
        class="field grow"
        spellcheck="false"
        placeholder="The usual ones, or a PEM file"
        :value="server.caFile"
        @change="emit('change', { caFile: valueOf($event) || undefined })"
      />
      <button type="button" class="button" @click="choose">Choose…</button>
    </div>
  </template>
</template>
