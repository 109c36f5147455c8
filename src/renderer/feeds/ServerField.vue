<script setup lang="ts">
import { computed, useId } from 'vue'
import { readAddress, type Server, SERVER_KINDS, serverSecret } from '../../contract/feeds/server.ts'
import { desktop } from '../connection/client.ts'
import SecretField from './SecretField.vue'

const server = defineModel<Server>({ required: true })
const id = useId()
const read = computed(() => readAddress(server.value))
const address = computed(() => (typeof read.value === 'string' ? undefined : read.value))
const secret = computed(() => serverSecret(server.value))

const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value
const change = (part: Partial<Server>): void => void (server.value = { ...server.value, ...part })

async function choose(take: (path: string) => void): Promise<void> {
  const [path] = await desktop.call('choosePaths', 'files')
  if (path) take(path)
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
    <button type="button" class="button" @click="choose((path) => (server = { url: `sqlite:${path}` }))">
      SQLite file…
    </button>
  </div>
  <p :id="`${id}-hint`" class="hint">
    <template v-if="address">{{ SERVER_KINDS[address.kind] }}</template>
    <template v-else-if="server.url">The address {{ read }}.</template>
    <template v-else>It starts with postgresql://, mysql://, clickhouse://, oracle:// or sqlite:</template>
  </p>
  <template v-if="address && address.kind !== 'sqlite'">
    <label>
      <span>TLS</span>
      <select
        class="field"
        :value="address.usesTls ? 'verify' : 'off'"
        @change="change({ tls: valueOf($event) as Server['tls'] })"
      >
        <option value="verify">On, and the certificate is verified</option>
        <option value="off">Off: the rows travel unencrypted</option>
      </select>
    </label>
    <template v-if="address.usesTls">
      <label :for="`${id}-ca`"><span>Authority</span></label>
      <div class="row">
        <input
          :id="`${id}-ca`"
          class="field grow"
          spellcheck="false"
          placeholder="The usual ones, or a PEM file"
          :value="server.caFile"
          @change="change({ caFile: valueOf($event) || undefined })"
        />
        <button type="button" class="button" @click="choose((caFile) => change({ caFile }))">Choose…</button>
      </div>
    </template>
    <SecretField v-if="secret" :need="secret" />
  </template>
</template>
