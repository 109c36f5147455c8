<script setup lang="ts">
import { computed, useId } from 'vue'
import { readAddress, type Server, SERVER_KINDS, serverSecret } from '../../contract/feeds/server.ts'
import { desktop } from '../connection/client.ts'
import SecretField from './SecretField.vue'
import TlsFields from './TlsFields.vue'

const server = defineModel<Server>({ required: true })
const id = useId()
const read = computed(() => readAddress(server.value))
const address = computed(() => (typeof read.value === 'string' ? undefined : read.value))
const secret = computed(() => serverSecret(server.value))

const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value
const change = (part: Partial<Server>): void => void (server.value = { ...server.value, ...part })

async function chooseFile(): Promise<void> {
  const [path] = await desktop.call('choosePaths', 'files')
  if (path) server.value = { url: `sqlite:${path}` }
}
</script>

<template>
  <label :for="id"><span>Database</span></label>
  <div class="row">
    <!-- Taken once it is typed, so that no half-typed host is ever called. -->
    <input
      :id
      class="field grow"
      spellcheck="false"
      placeholder="postgresql://user@host:5432/database"
      :value="server.url"
      :aria-describedby="`${id}-hint`"
      @change="change({ url: valueOf($event).trim() })"
    />
    <button type="button" class="button" @click="chooseFile">SQLite file…</button>
  </div>
  <p :id="`${id}-hint`" class="hint">
    <template v-if="address">{{ SERVER_KINDS[address.kind] }}</template>
    <template v-else-if="server.url">The address {{ read }}.</template>
    <template v-else>It starts with postgresql://, mysql://, clickhouse://, oracle:// or sqlite:</template>
  </p>
  <template v-if="address && address.kind !== 'sqlite'">
    <TlsFields :server :uses-tls="address.usesTls" @change="change" />
    <SecretField v-if="secret" :need="secret" />
  </template>
</template>
