<script setup lang="ts">
import type { Dataset } from '../../../contract/dataset.ts'
import type { SaveTarget } from '../../../contract/desktop.ts'
import { CARD_NAMES, type CardName, cardTitle, makeCard } from '../../../contract/flights/report.ts'
import { choiceName, spanName } from '../../../contract/flights/words.ts'
import { outputStem } from '../../../contract/output-names.ts'
import SaveDialog from '../../checks/SaveDialog.vue'
import { api } from '../../connection/client.ts'
import { type Content, saveSingleFile } from '../../website/single-file.ts'
import { useFlights, viewOf } from './flights.ts'
import type { ExportedCard, FlightsPage } from './page.ts'
import { cardsOf, type FlightsSection, SECTIONS } from './sections.ts'

const { dataset } = defineProps<{ dataset: Dataset }>()
const flights = useFlights()

async function drawn(
  section: FlightsSection,
  name: CardName,
  signal: AbortSignal,
): Promise<Omit<ExportedCard, 'columns'>> {
  const question = flights.questionOf(dataset, section)
  const title = cardTitle(name, question)
  const made = await makeCard(name, flights.inquiryOf(dataset, section, question, signal))
  if (typeof made === 'string') return { title, card: made }
  const { steps, takeaway, headline, chart, table, regression, note } = made
  const data = chart && (await api.chart(viewOf(dataset, steps), chart))
  return { title, card: { takeaway, headline, chart, table, regression, note }, data }
}

async function write(
  target: SaveTarget,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<void> {
  const { only, period } = flights.settingsOf(dataset)
  const planes = flights.planeTableOf(dataset)
  const about = [choiceName(only), period && spanName(period), planes && `Planes from ${planes.name}`]
  const page: Content<FlightsPage> = {
    kind: 'flights',
    title: dataset.name,
    about: about.flatMap((words) => words || []),
    sections: [],
  }
  for (const section of SECTIONS) {
    const cards: ExportedCard[] = []
    for (const [name, columns] of cardsOf(section)) {
      onProgress(CARD_NAMES.indexOf(name) / CARD_NAMES.length)
      cards.push({ ...(await drawn(section, name, signal)), columns })
    }
    page.sections.push({ title: section.title, cards })
  }
  await saveSingleFile(page, 'Flights', target, signal)
}
</script>

<template>
  <SaveDialog
    title="Export Website"
    description="One HTML file with the whole report, as it is set now. It opens in a browser, offline."
    :stem="`${outputStem(dataset.name)}-report`"
    extension=".html"
    :write
  >
    <p>
      It holds the figures of every card and no single flight. It names the files, but not where they lie.
    </p>
  </SaveDialog>
</template>
