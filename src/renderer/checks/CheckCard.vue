<script setup lang="ts">
import { CircleAlert, CircleCheck, CircleMinus, CirclePause, LoaderCircle } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { CheckResult } from '../../contract/checks.ts'
import type { Failure } from '../../contract/errors.ts'
import FailureText from '../ui/FailureText.vue'
import { formatCount } from '../ui/format.ts'
import { useChecks } from './context.ts'
import FindingItem from './FindingItem.vue'

const FIRST_FINDINGS = 5
const MORE_FINDINGS = 100

/** With neither a result nor a failure, the check is still running. */
const { result } = defineProps<{ title: string; result?: CheckResult; failure?: Failure }>()
const emit = defineEmits<{ retry: [] }>()
const shown = ref(useChecks().live ? FIRST_FINDINGS : MORE_FINDINGS)
const findings = computed(() => result?.findings ?? [])
const warns = computed(() => findings.value.some(({ level }) => level === 'warning'))
</script>

<template>
  <section class="card stack" :aria-label="title" :aria-busy="!result && !failure">
    <header class="row">
      <span v-if="findings.length" class="badge small figures" :class="{ warns }">{{
        formatCount(findings.length)
      }}</span>
      <CircleMinus v-else-if="result?.skipped" class="faint" aria-label="Nothing to check" />
      <CircleCheck v-else-if="result" class="accent" aria-label="Nothing found" />
      <CirclePause v-else-if="failure?.kind === 'cancelled'" class="faint" />
      <CircleAlert v-else-if="failure" class="danger" />
      <LoaderCircle v-else class="spin faint" />
      <h3>{{ title }}</h3>
      <p v-if="result" class="grow muted">
        {{ findings.length || result.skipped ? '' : 'Nothing found. ' }}{{ result.checked }}
      </p>
      <p v-else-if="!failure" class="grow muted">Checking every row…</p>
      <template v-else>
        <p v-if="failure.kind === 'cancelled'" class="grow muted">Stopped before the end.</p>
        <FailureText v-else class="grow" role="alert" :failure />
        <button class="button compact" @click="emit('retry')">Check again</button>
      </template>
      <slot />
    </header>
    <ul v-if="findings.length">
      <FindingItem
        v-for="finding in findings.slice(0, shown)"
        :key="finding.message"
        :finding
        :topic="title"
      />
    </ul>
    <p v-if="findings.length > shown" class="more small">
      <button class="link" @click="shown += MORE_FINDINGS">
        Show {{ Math.min(findings.length - shown, MORE_FINDINGS) }} more of {{ formatCount(findings.length) }}
      </button>
    </p>
  </section>
</template>

<style scoped>
section.card {
  padding-block: 9px;
}

header {
  gap: 10px;
  align-items: flex-start;
  break-after: avoid;

  > svg {
    margin-top: 3px;
  }

  > :is(h3, p) {
    padding-block: 2px;
  }
}

h3 {
  flex: none;
  min-width: 190px;
}

.badge {
  flex: none;
  min-width: 19px;
  margin: 2px -2px 0;
  padding: 0 5px;
  border-radius: 9px;
  background: var(--pressed);
  font-weight: 600;
  line-height: 18px;
  text-align: center;
}

.warns {
  background: var(--warning-soft);
  color: var(--warning);
}

.more {
  padding-left: 25px;
}
</style>
