<script setup lang="ts">
import { computed, ref, useId, watch } from 'vue'
import {
  DOWNLOAD_DEFAULTS,
  DOWNLOAD_LIMITS,
  type DownloadSettings,
} from '../../../contract/feeds/download.ts'
import { desktop } from '../../connection/client.ts'
import ToggleSwitch from '../../ui/ToggleSwitch.vue'

const NUMBERS = [
  { key: 'atOnce', label: 'At a time', unit: 'files', min: 1, max: DOWNLOAD_LIMITS.atOnce },
  {
    key: 'retries',
    label: 'Retry',
    unit: 'times in a row, with growing waits',
    min: 0,
    max: DOWNLOAD_LIMITS.retries,
  },
  {
    key: 'stallSeconds',
    label: 'Time out after',
    unit: 'seconds of silence',
    min: 1,
    max: DOWNLOAD_LIMITS.stallSeconds,
  },
  { key: 'keepFreeGB', label: 'Keep free', unit: 'GB of the drive', min: 0, step: 'any' },
] as const

const settings = defineModel<DownloadSettings>({ required: true })
const id = useId()

function setNumber(key: keyof typeof DOWNLOAD_DEFAULTS, { target }: Event): void {
  const { valueAsNumber } = target as HTMLInputElement
  settings.value[key] = Number.isNaN(valueAsNumber) ? undefined : valueAsNumber
}

// The text is kept as typed, or a comma would vanish before the next host is begun.
const hostsIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean)
const hosts = ref('')
watch(
  () => settings.value.allowedHosts?.join(', ') ?? '',
  (saved) => saved !== hostsIn(hosts.value).join(', ') && (hosts.value = saved),
  { immediate: true },
)
watch(hosts, (text) => (settings.value.allowedHosts = hostsIn(text).length > 0 ? hostsIn(text) : undefined))

const caFile = computed({
  get: () => settings.value.caFile ?? '',
  set: (path) => (settings.value.caFile = path || undefined),
})
const skipMissing = computed({
  get: () => settings.value.skipMissing ?? false,
  set: (on) => (settings.value.skipMissing = on || undefined),
})

async function chooseCertificate(): Promise<void> {
  const [chosen] = await desktop.call('choosePaths', 'files')
  if (chosen) caFile.value = chosen
}
</script>

<template>
  <label>
    <span>Other hosts</span>
    <input v-model="hosts" class="field" spellcheck="false" placeholder="files.example.org, *.example.org" />
  </label>
  <p class="hint">A redirect or a manifest is followed only to the source’s own hosts and to these.</p>
  <template v-for="{ key, label, unit, ...bounds } in NUMBERS" :key>
    <label :for="id + key"
      ><span>{{ label }}</span></label
    >
    <div class="row">
      <input
        :id="id + key"
        type="number"
        class="field figures"
        v-bind="bounds"
        :value="settings[key]"
        :placeholder="String(DOWNLOAD_DEFAULTS[key])"
        :aria-describedby="`${id}${key}-unit`"
        @input="setNumber(key, $event)"
      />
      <span :id="`${id}${key}-unit`" class="cut muted">{{ unit }}</span>
    </div>
  </template>
  <span class="muted">Missing files</span>
  <div><ToggleSwitch v-model="skipMissing">Skip those that the server does not have yet</ToggleSwitch></div>
  <label :for="`${id}ca`"><span>TLS authority</span></label>
  <div class="row">
    <input
      :id="`${id}ca`"
      v-model="caFile"
      class="field grow"
      spellcheck="false"
      placeholder="The public ones, or a private one’s PEM file"
    />
    <button type="button" class="button" aria-label="Choose a certificate" @click="chooseCertificate">
      Choose…
    </button>
  </div>
</template>

<style scoped>
[type='number'] {
  flex: none;
  width: 72px;
}
</style>
