<script setup lang="ts">
import { Download, Ellipsis, Image, PenTool, Table2 } from '@lucide/vue'
import { type Component, shallowRef } from 'vue'
import type { Api } from '../../contract/api.ts'
import { chartTable } from '../../contract/chart-text.ts'
import type { ChartSpec } from '../../contract/charts.ts'
import type { SaveTarget } from '../../contract/desktop.ts'
import { toFailure } from '../../contract/errors.ts'
import { outputStem } from '../../contract/output-names.ts'
import type LiveChart from '../charts/LiveChart.vue'
import { api, desktop } from '../connection/client.ts'
import ConfirmDialog from '../ui/ConfirmDialog.vue'
import { fileName } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import { type MenuItem, usePopupMenu } from '../ui/popup-menu.ts'
import { useToasts } from '../ui/toasts.ts'
import { csvOf } from './csv.ts'

type Content = Parameters<Api['saveFile']>[1]

const FAILED = 'The chart was not exported'
const LONGEST_STEM = 60

/** Exports a chart as it is shown. `actions` come first in the menu. */
const {
  title,
  spec,
  chart,
  actions = [],
} = defineProps<{
  title: string
  spec: ChartSpec
  chart?: InstanceType<typeof LiveChart> | null
  actions?: MenuItem[][]
}>()
const menu = usePopupMenu()
const toasts = useToasts()
const inTheWay = shallowRef<{ path: string; content: Content }>()

async function save(target: SaveTarget, content: Content): Promise<void> {
  try {
    await api.saveFile(target, content)
    toasts.confirm(`Wrote ${fileName(target.path)}`)
  } catch (error) {
    const failure = toFailure(error)
    if (failure.kind === 'exists') inTheWay.value = { path: target.path, content }
    else toasts.fail(FAILED, failure)
  }
}

function exportItem(
  label: string,
  icon: Component,
  extension: string,
  make: () => Promise<Content>,
): MenuItem {
  async function run(): Promise<void> {
    const content = await make()
    const stem = outputStem([...title.replace(/[\\/]/g, '_')].slice(0, LONGEST_STEM).join(''))
    const target = await desktop.call('chooseSaveTarget', stem, extension, 'Export')
    if (target) await save(target, content)
  }
  return { label, icon, run: () => toasts.attempt(FAILED, run) }
}

function exportItems(): MenuItem[][] {
  const data = chart?.data
  if (!data) return []
  return [
    [
      exportItem('Export as PNG…', Image, '.png', async () => ({ base64: await chart.toPng(title) })),
      exportItem('Export as SVG…', PenTool, '.svg', async () => ({ text: await chart.toSvg(title) })),
      exportItem('Export the data as CSV…', Table2, '.csv', async () => ({
        text: csvOf(chartTable(spec, data)),
      })),
    ],
  ]
}
</script>

<template>
  <IconButton
    :icon="actions.length > 0 ? Ellipsis : Download"
    :label="actions.length > 0 ? 'More' : 'Export the chart'"
    aria-haspopup="menu"
    :disabled="actions.length === 0 && !chart?.data"
    @click="menu.dropDown($event, ...actions, ...exportItems())"
  />
  <ConfirmDialog
    v-if="inTheWay"
    :title="`Replace ${fileName(inTheWay.path)}?`"
    description="A file of that name is already there."
    action="Replace"
    @confirm="save({ path: inTheWay.path, replace: true }, inTheWay.content)"
    @close="inTheWay = undefined"
  />
</template>
