// Usage: node bench/window.ts PATH, after `npm run build`, and under `xvfb-run` where there is no display.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { _electron, type ElectronApplication, type Page } from '@playwright/test'
import { findElectron, SANDBOX_FLAGS } from '../scripts/electron.ts'
import type { SiteRequest } from '../src/contract/stack-exchange.ts'

const ROOT = resolve(import.meta.dirname, '..')
const ROUNDS = 3
const BUSY = '[aria-busy=true]'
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
  redrawn?: Promise<number>
}

// These exist where the functions that use them run: in the page, or in the main process.
declare const probe: Probe
declare const peaks: Record<string, number>
declare const document: { body: object; querySelector(selector: string): object | null }
declare const addEventListener: (name: string, listener: () => void, options: object) => void
declare const requestAnimationFrame: (callback: () => void) => void
declare const MutationObserver: new (callback: () => void) => {
  observe(target: object, options: object): void
  disconnect(): void
}

/** A job's process takes its figures with it when it ends, so they are polled. */
function watchMemory(app: ElectronApplication): Promise<void> {
  return app.evaluate(({ app }) => {
    Object.assign(globalThis, { peaks: {} })
    setInterval(() => {
      for (const { name, type, memory } of app.getAppMetrics())
        peaks[name ?? type] = Math.max(peaks[name ?? type] ?? 0, memory.peakWorkingSetSize * 1024)
    }, 200)
  })
}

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

/** Seconds from a press of Enter until every part has its answer and a frame is drawn. */
async function timeRedraw(page: Page): Promise<number> {
  await page.evaluate((busy) => {
    probe.calls = []
    probe.redrawn = new Promise((done) => {
      let start = 0
      addEventListener('keydown', () => (start = performance.now()), { capture: true, once: true })
      const observer = new MutationObserver(() => {
        if (document.querySelector(busy)) return
        observer.disconnect()
        requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)))
      })
      observer.observe(document.body, { subtree: true, attributeFilter: ['aria-busy'] })
    })
  }, BUSY)
  await page.keyboard.press('Enter')
  return page.evaluate(() => probe.redrawn!)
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

/** Polls often and cheaply. Playwright's own waits back off to half a second. */
async function until(page: Page, selector: string, present: boolean): Promise<void> {
  const holds = (wanted: { selector: string; present: boolean }): boolean =>
    Boolean(document.querySelector(wanted.selector)) === wanted.present
  await page.waitForFunction(holds, { selector, present }, { polling: 20 })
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
    const redraw = await timeRedraw(page)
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

const rounded = (value: number): number => Number(value.toFixed(3))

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

  if (await page.getByRole('tab', { name: 'Report' }).isVisible()) {
    await until(page, 'article.report', true)
    await until(page, BUSY, false)
    reached('Report drawn')
    await settled(page)
    if (await page.getByLabel('Filter by tag').isVisible()) await measureCrossFilters(page)
  }
  await page.waitForTimeout(300)
  const memory = Object.entries(await app.evaluate(() => peaks))
  console.table(
    Object.fromEntries(memory.map(([name, bytes]) => [name, { 'peak, MB': Math.round(bytes / 1e6) }])),
  )
}

const [path] = process.argv.slice(2)
if (!path) {
  console.error('Usage: node bench/window.ts PATH')
  process.exit(2)
}
const home = mkdtempSync(join(tmpdir(), 'sluice-window-'))
const app = await _electron.launch({
  executablePath: findElectron(),
  args: [ROOT, ...SANDBOX_FLAGS],
  env: { ...process.env, SLUICE_HOME: home },
})
try {
  await measure(app, resolve(path))
} finally {
  await app.close()
  rmSync(home, { recursive: true, force: true })
}
