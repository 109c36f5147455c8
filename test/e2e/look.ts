import { join } from 'node:path'
import { AxeBuilder } from '@axe-core/playwright'
import { expect } from './sluice.ts'

/** Names a folder for a picture of each screen, in both themes. */
const PICTURES = process.env.SLUICE_PICTURES

async function faultsOf(axe) {
  // Electron cannot open the blank page in which axe would otherwise finish.
  const { violations } = await axe.setLegacyMode().analyze()
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 4).map(({ html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`),
    )
}

/** Runs in the page: the controls that lie beyond the window's edge, where no scrolling brings them into view. */
function controlsOutOfReach() {
  const scrolls = (element) =>
    element && (/auto|scroll/.test(getComputedStyle(element).overflow) || scrolls(element.parentElement))
  return [...document.querySelectorAll('button, input, select, a')]
    .filter((control) => {
      const { right, bottom } = control.getBoundingClientRect()
      return (
        (right > innerWidth + 1 || bottom > innerHeight + 1) &&
        !control.closest('[role=grid]') &&
        !scrolls(control)
      )
    })
    .map((control) => `out of reach: ${control.outerHTML.slice(0, 160)}`)
}

/** Runs in the page. A report's cards are worked out only once they come into view. */
function loadingInView() {
  return [...document.querySelectorAll('[aria-busy=true]:not([role=group]), .state.loading')].filter(
    (element) =>
      element.getBoundingClientRect().bottom > 0 && element.getBoundingClientRect().top < innerHeight,
  ).length
}

export async function makeSmall({ app, page }) {
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1280, 720))
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(1280)
}

async function faultsInBothThemes(page, name) {
  await expect.poll(() => page.evaluate(loadingInView)).toBe(0)
  const faults = await page.evaluate(controlsOutOfReach)
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    const axe = new AxeBuilder({ page }).options({ resultTypes: ['violations'] })
    faults.push(...(await faultsOf(colorScheme === 'dark' ? axe.withRules('color-contrast') : axe)))
    if (PICTURES) await page.screenshot({ path: join(PICTURES, `${name}-${colorScheme}.png`) })
  }
  return faults
}

/** Checks the screen in both themes: that it fits, and that axe finds nothing serious. */
export async function look({ page }, name) {
  let faults = await faultsInBothThemes(page, name)
  // A part that reloads meanwhile is dimmed for a moment. A real fault stays.
  for (let again = 0; again < 2 && faults.length > 0; again++) faults = await faultsInBothThemes(page, name)
  expect.soft(faults, name).toEqual([])
}
