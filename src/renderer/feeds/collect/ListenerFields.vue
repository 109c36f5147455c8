<script setup lang="ts">
import { isLoopback, type Listener, tokenNeed } from '../../../contract/feeds/collect.ts'
import { hostAndPort } from '../../../contract/feeds/server.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import SecretField from '../SecretField.vue'
import NumberField from './NumberField.vue'

const PROTOCOLS = { both: 'UDP and TCP', udp: 'UDP', tcp: 'TCP' }

const listener = defineModel<Listener>({ required: true })
</script>

<template>
  <span class="muted">Listen on</span>
  <div class="row">
    <input v-model.trim="listener.host" class="field grow" aria-label="Address" spellcheck="false" />
    <input v-model.number="listener.port" class="field port" type="number" aria-label="Port" />
  </div>
  <p class="hint">
    {{
      isLoopback(listener.host)
        ? 'Only this computer can reach it.'
        : 'Other computers can reach it, and nothing they send is encrypted.'
    }}
    <template v-if="listener.from === 'http'">
      POST lines to http://{{ hostAndPort(listener) }} with “Authorization: Bearer TOKEN”. The answer comes
      once they are on disk.
    </template>
  </p>
  <SecretField v-if="listener.from === 'http'" :need="tokenNeed(listener)" />
  <template v-if="listener.from === 'syslog'">
    <span class="muted">Protocol</span>
    <SegmentedControl v-model="listener.over" label="Protocol" :options="PROTOCOLS" />
  </template>
  <NumberField v-model="listener.maxEventKilobytes" label="Largest event" unit="kB" />
  <NumberField v-model="listener.maxEventsPerSecond" label="Highest rate" unit="events a second" />
  <NumberField v-model="listener.maxConnections" label="Connections" unit="at once" />
</template>

<style scoped>
.port {
  flex: none;
  width: 88px;
}
</style>
