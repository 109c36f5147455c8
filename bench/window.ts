// Usage: node bench/window.ts PATH, after `npm run build`, and under `xvfb-run` where there is no display.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import type { ElectronApplication, Page } from '@playwright/test'
import type { SiteRequest } from '../src/contract/stack-exchange.ts'
import { BUSY, launch, printPeaks, rounded, timeUntil, until, watchMemory } from './app.ts'

const ROUNDS = 3
const STOPPED = '[role=alert], [role=dialog]'

/** birpc's message: `i` is its id, `m` a request's method, and `e` an answer's error. */
interface Call {
  i: string
  m?: string
  a: [SiteRequest, string]
  e?: { message: string }
}

interface Port {
  postMessage(call: Call): void
  addEventListener(name: 'message', listener: (event: { data: Call }) => void): void
}

/** What the page keeps while it is measured. */
interface Probe {
  port?: Port
  calls: Call[]
}

// It exists in the page, where the functions that use it run.
declare const probe: Probe

function recordCalls(page: Page): Promise<void> {
  return page.evaluate(() => {
    Object.assign(globalThis, { probe: { calls: [] } })
    const post = MessagePort.prototype.postMessage
    MessagePort.prototype.postMessage = function (this: Port, call: Call) {
      if (call.m === 'siteReport') Object.assign(probe, { port: this, calls: [...probe.calls, call] })
      post.call(this, call)
    }
  })
}

/** Seconds for the calls of the last redraw, sent again together over the same port, with nothing drawn. */
function timeBareCalls(page: Page): Promise<number> {
  return page.evaluate(async () => {
    const port = probe.port!
    let sent = 0
    const send = (call: Call): Promise<void> =>
      new Promise((done, fail) => {
        const i = `bare-${call.i}-${sent++}`
        port.addEventListener('message', (event) => {
          const { data } = event as unknown as { data: { i: string; e?: { message: string } } }
          if (data.i === i) return data.e ? fail(new Error(data.e.message)) : done()
        })
        port.postMessage({ ...call, i })
      })
    // The engine keeps the posts of the last tags. Asking for other tags makes the bare calls do that work too.
    const [request] = probe.calls[0].a
    await send({
      ...probe.calls[0],
      a: [{ ...request, scope: { ...request.scope, tags: ['no such tag'] } }, 'tags'],
    })
    const start = performance.now()
    await Promise.all(probe.calls.map(send))
    return (performance.now() - start) / 1000
  })
}

const settled = (page: Page): Promise<void> => until(page, `${BUSY}, [aria-label=Jobs] .spin`, false)

/** Says yes to a large wiki's question, and gives up at any other dialog or at a failure. */
async function reach(page: Page, selector: string): Promise<void> {
  await until(page, `${selector}, ${STOPPED}`, true)
  if ((await page.locator(STOPPED).count()) === 0) return
  const open = page.locator(STOPPED).getByRole('button', { name: 'Open', exact: true, disabled: false })
  if (!(await open.isVisible())) throw new Error(await page.locator(STOPPED).first().innerText())
  await open.click()
  await reach(page, selector)
}

async function measureCrossFilters(page: Page): Promise<void> {
  const chart = page.getByRole('figure', { name: 'Questions and answers per month' })
  const tags = await page.getByRole('table', { name: 'Most used tags' }).locator('.bar').allTextContents()
  // Each is a filter that the window has not seen, so that it has no answer kept.
  const filters: [string, () => Promise<void>][] = []
  for (let skipped = 1; skipped <= ROUNDS; skipped++) {
    const keys = ['Home', ...Array<string>(skipped).fill('ArrowRight'), 'Shift+End']
    const brush = async (): Promise<void> => {
      for (const key of keys) await chart.press(key)
    }
    filters.push([`all months but the first ${skipped}`, brush])
  }
  for (const tag of tags.slice(0, ROUNDS))
    filters.push([`tag ${tag}`, () => page.getByLabel('Filter by tag').fill(tag)])

  await recordCalls(page)
  const rows: Record<string, Record<string, number>> = {}
  for (const [name, prepare] of filters) {
    await prepare()
    await page.evaluate(() => (probe.calls = []))
    const redraw = await timeUntil(page, 'article.report', () => page.keyboard.press('Enter'))
    const bare = await timeBareCalls(page)
    rows[name] = {
      'redraw, s': rounded(redraw),
      'bare calls, s': rounded(bare),
      ratio: rounded(redraw / bare),
    }
    await page.getByRole('button', { name: 'Clear', exact: true }).click()
    await settled(page)
    // Or the next redraw would share the cores with the painting of this one.
    await page.waitForTimeout(500)
  }
  console.table(rows)
}

async function measure(app: ElectronApplication, path: string): Promise<void> {
  const page = await app.firstWindow()
  page.setDefaultTimeout(0)
  await page.getByText('Drop a file or a folder').waitFor()
  await watchMemory(app)

  const start = performance.now()
  const reached = (stage: string): void =>
    console.log(`${stage}: ${((performance.now() - start) / 1000).toFixed(2)} s`)
  await app.evaluate(({ app }, path) => app.emit('open-file', { preventDefault() {} }, path), path)
  await reach(page, '[role=gridcell], [role=tab]')
  reached('First rows')
  await reach(page, '[role=tab]')
  reached('Ready')

  if (await page.getByRole('tab', { name: 'Report', selected: true }).isVisible()) {
    await until(page, 'article.report', true)
    await until(page, BUSY, false)
    reached('Report drawn')
    await settled(page)
    if (await page.getByLabel('Filter by tag').isVisible()) await measureCrossFilters(page)
  }
  await page.waitForTimeout(300)
  await printPeaks(app)
}

const [path] = process.argv.slice(2)
if (!path) {
  console.error('Usage: node bench/window.ts PATH')
  process.exit(2)
}
const home = mkdtempSync(join(tmpdir(), 'sluice-window-'))
const app = await launch(home)
try {
  await measure(app, resolve(path))
} finally {
  await app.close()
  rmSync(home, { recursive: true, force: true })
}
