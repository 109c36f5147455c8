import { resolve } from 'node:path'
import { _electron, type ElectronApplication, type Page } from '@playwright/test'
import { findElectron, SANDBOX_FLAGS } from '../scripts/electron.ts'

export const BUSY = '[aria-busy=true]'

// These exist where the functions that use them run: in the page, or in the main process.
declare const peaks: Record<string, number>
declare const drawn: Promise<number>
declare const document: { body: object; querySelector(selector: string): object | null }
declare const addEventListener: (name: string, listener: () => void, options: object) => void
declare const requestAnimationFrame: (callback: () => void) => void
declare const MutationObserver: new (callback: () => void) => {
  observe(target: object, options: object): void
  disconnect(): void
}

export const rounded = (value: number): number => Number(value.toFixed(3))

export function launch(home: string): Promise<ElectronApplication> {
  return _electron.launch({
    executablePath: findElectron(),
    args: [resolve(import.meta.dirname, '..'), ...SANDBOX_FLAGS],
    env: { ...process.env, SLUICE_HOME: home },
  })
}

/** A job's process takes its figures with it when it ends, so they are polled. */
export function watchMemory(app: ElectronApplication): Promise<void> {
  return app.evaluate(({ app }) => {
    Object.assign(globalThis, { peaks: {} })
    setInterval(() => {
      for (const { name, type, memory } of app.getAppMetrics())
        peaks[name ?? type] = Math.max(peaks[name ?? type] ?? 0, memory.peakWorkingSetSize * 1024)
    }, 200)
  })
}

export async function printPeaks(app: ElectronApplication): Promise<void> {
  const memory = Object.entries(await app.evaluate(() => peaks))
  console.table(
    Object.fromEntries(memory.map(([name, bytes]) => [name, { 'peak, MB': Math.round(bytes / 1e6) }])),
  )
}

/** Polls often and cheaply. Playwright's own waits back off to half a second. */
export async function until(page: Page, selector: string, present: boolean): Promise<void> {
  const holds = (wanted: { selector: string; present: boolean }): boolean =>
    Boolean(document.querySelector(wanted.selector)) === wanted.present
  await page.waitForFunction(holds, { selector, present }, { polling: 20 })
}

/** Seconds from the key that `press` presses until `selector` is there, nothing is busy, and a frame is drawn. */
export async function timeUntil(page: Page, selector: string, press: () => Promise<void>): Promise<number> {
  await page.evaluate(
    ([wanted, busy]) => {
      const drawn = new Promise((done) => {
        let start = 0
        addEventListener('keydown', () => (start = performance.now()), { capture: true, once: true })
        const observer = new MutationObserver(() => {
          if (document.querySelector(busy) || !document.querySelector(wanted)) return
          observer.disconnect()
          requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)))
        })
        observer.observe(document.body, { subtree: true, attributeFilter: ['aria-busy', 'class'] })
      })
      Object.assign(globalThis, { drawn })
    },
    [selector, BUSY],
  )
  await press()
  return page.evaluate(() => drawn)
}
