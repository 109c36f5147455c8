// Usage: node bench/flights/window.ts, after `run.ts`, and under `xvfb-run` where there is no display.
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import type { ChartSpec } from '../../src/contract/charts.ts'
import type { Step } from '../../src/contract/steps.ts'
import { parquetOf } from '../../src/engine/ingest/table.ts'
import { queryMegabytes } from '../../src/engine/profile/profiler.ts'
import { Database } from '../../src/engine/query/database.ts'
import { between, readParquet } from '../../src/engine/query/sql.ts'
import { Workspace } from '../../src/engine/workspace/workspace.ts'
import { BUSY, launch, printPeaks, rounded, timeUntil, until, watchMemory } from '../app.ts'
import { FLIGHTS_HOME } from './years.ts'

declare const localStorage: { setItem(key: string, value: string): void }

const [ROUNDS, JUMPS] = [3, 7]
/** What the grid fetches at once. */
const [PAGE_ROWS, PAGE_COLUMNS] = [200, 16]

const workspace = new Workspace(FLIGHTS_HOME)
const dataset = workspace.list().find(({ source }) => source.category)!
const flights = readParquet(parquetOf(dataset))
const mean = (column: string): ChartSpec['measure'] => ({ of: 'mean', column })

/** Each with the plainest query that gives its figures. */
const CHARTS: [title: string, spec: ChartSpec, bare: string][] = [
  [
    'Bar',
    { kind: 'bar', x: { column: 'UniqueCarrier' }, measure: mean('ArrDelay') },
    'UniqueCarrier, avg(ArrDelay)',
  ],
  [
    'Line with colour',
    { kind: 'line', x: { column: 'Year' }, color: 'UniqueCarrier' },
    'Year, UniqueCarrier, count(*)',
  ],
  ['Histogram', { kind: 'histogram', x: { column: 'Distance' } }, 'Distance // 50, count(*)'],
  [
    'Quantile bands',
    { kind: 'bands', x: { column: 'Month' }, y: { column: 'DepDelay' } },
    'Month, DepDelay, count(*)',
  ],
  [
    'Heat map',
    { kind: 'heat', x: { column: 'Month' }, y: { column: 'DayOfWeek' }, measure: mean('DepDelay') },
    'Month, DayOfWeek, avg(DepDelay)',
  ],
  [
    'Density',
    { kind: 'scatter', x: { column: 'DepDelay' }, y: { column: 'ArrDelay' } },
    'DepDelay // 10, ArrDelay // 10, count(*)',
  ],
]
const SCROLLED: [title: string, steps: Step[]][] = [
  ['Scrolling', []],
  ['Scrolling after a step', [{ kind: 'missing', columns: ['TailNum'], values: ['UNKNOW'] }]],
]
const texts = dataset.columns.slice(0, PAGE_COLUMNS).map(({ name }) => `${name}::VARCHAR`)

const database = await Database.open(join(FLIGHTS_HOME, 'spill'), queryMegabytes())
async function timeBare(query: string): Promise<number> {
  const start = performance.now()
  await database.rows(query)
  return (performance.now() - start) / 1000
}

/** Starts the page afresh, on an analysis of the flights. */
async function show(
  page: Page,
  section: string,
  content: { steps: Step[]; chart?: ChartSpec },
): Promise<void> {
  const { id, source } = dataset
  await workspace.documents.saveDocument('analysis', {
    id,
    datasetId: id,
    name: 'Benchmark',
    dashboard: [],
    ...content,
  })
  const tab = {
    id,
    source,
    section,
    analysisId: id,
    filters: [],
    search: '',
    sort: [],
    widths: [],
    seen: [],
    scroll: { row: 0, left: 0 },
  }
  await page.evaluate((tab) => {
    localStorage.setItem('tabs', JSON.stringify([tab]))
    localStorage.setItem('active-tab', tab.id)
  }, tab)
  await page.reload()
  await until(page, '[role=tab]', true)
  await page.waitForTimeout(1500)
  await until(page, BUSY, false)
}

const samples = new Map<string, [window: number, bare: number][]>()
const note = (title: string, seconds: number, bare: number): unknown =>
  samples.set(title, [...(samples.get(title) ?? []), [seconds, bare]])

async function measure(page: Page): Promise<void> {
  page.setDefaultTimeout(60_000)
  await until(page, 'main [role=tab], main h1', true)
  for (const [title, steps] of SCROLLED) {
    await show(page, 'data', { steps })
    for (let jump = 1; jump <= JUMPS; jump++) {
      const offset = Math.floor((dataset.rows.kept * jump) / (JUMPS + 1) / PAGE_ROWS) * PAGE_ROWS
      const row = offset + PAGE_ROWS / 2
      await page.getByLabel('Go to row or column').fill(String(row))
      const cell = `[aria-rowindex="${row + 1}"] [role=gridcell]:not(.loading)`
      const seconds = await timeUntil(page, cell, () => page.keyboard.press('Enter'))
      await page.waitForTimeout(300)
      note(
        title,
        seconds,
        await timeBare(`SELECT ${texts} FROM ${flights} WHERE ${between(offset, PAGE_ROWS)}`),
      )
    }
  }
  for (const [title, chart, bare] of CHARTS) {
    await show(page, 'schema', { steps: [], chart })
    await page.getByRole('tab', { name: 'Charts' }).focus()
    const seconds = await timeUntil(page, '.live > .chart', () => page.keyboard.press('Enter'))
    note(title, seconds, await timeBare(`SELECT ${bare} FROM ${flights} GROUP BY ALL`))
  }
}

await timeBare(`SELECT count(*) FROM ${flights}`)
// The engine keeps its answers, so each round has an app of its own.
for (let round = 1; round <= ROUNDS; round++) {
  const app = await launch(FLIGHTS_HOME)
  try {
    await watchMemory(app)
    await measure(await app.firstWindow())
    if (round === ROUNDS) await printPeaks(app)
  } finally {
    await app.close()
  }
}
workspace.close()

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]
const rows = [...samples].map(([title, pairs]) => {
  const [seconds, bare] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])))
  return [
    title,
    { 'window, s': rounded(seconds), 'bare query, s': rounded(bare), ratio: rounded(seconds / bare) },
  ]
})
console.table(Object.fromEntries(rows))
