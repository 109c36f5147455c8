import { execFile } from 'node:child_process'
import { readFileSync, renameSync } from 'node:fs'
import { basename, join } from 'node:path'
import { promisify } from 'node:util'
import Sqlite from 'better-sqlite3'
import { faultsOfOutput, stateOfFiles } from '../faults/ledgers.ts'
import { WINDOW } from './build.ts'
import { ordersCsv, writeEndlessGzip } from './files.ts'
import { World } from './kill-world.ts'
import { openWithCharts } from './pinned.ts'
import { expect, test } from './sluice.ts'
import { Steps } from './steps.ts'

const CSV = { format: 'csv', codec: 'none' }

async function started(sluice) {
  const world = new World(sluice)
  await world.start()
  return world
}

test('a batch and a read of many files that quitting cut short are offered again, and go on', async ({
  sluice,
}) => {
  const world = await started(sluice)
  const store = join(world.sources, 'feed')
  const files = [1, 2].map((day) => world.rewrite(`feed/day-${day}.csv`, 100))
  const last = writeEndlessGzip(join(store, 'day-3.csv.gz'))
  const inputs = [...files, last].map((path) => ({ source: { path } }))
  await world.api.convertEach({ inputs, settings: CSV, folder: world.outputs })
  await expect(sluice.page.getByRole('list', { name: 'Jobs' })).toContainText('2 converted')
  await world.api.open({ path: files[0], parts: [files[1], last] })
  await expect.poll(() => stateOfFiles(join(sluice.home, 'resume')).join()).toContain('journal')
  await sluice.quit()
  renameSync(world.rewrite('short.csv', 200_000), last)
  const before = stateOfFiles(world.outputs)

  const page = await sluice.start()
  const tray = page.getByRole('list', { name: 'Jobs' })
  await expect(tray.getByText('Interrupted.')).toHaveCount(2)
  await sluice.menu('show-workspace')
  await expect(page.getByRole('dialog')).toContainText('Kept for resuming')
  await page.keyboard.press('Escape')
  await sluice.button('Resume', tray.getByRole('listitem', { name: 'day-1' })).click()
  await expect(page.getByText('Went on from an interrupted read: 2 finished files').first()).toBeVisible()
  await expect(sluice.rowsShown).toHaveText('200,200 rows')

  await sluice.button('Resume', tray).click()
  await sluice.button('Show summary').click()
  await expect(page.getByRole('dialog')).toContainText('3 converted, 2 before the interruption')
  await expect(page.getByRole('group', { name: 'day-1.csv' })).toContainText('taken over')
  expect(stateOfFiles(world.outputs)).toEqual(expect.arrayContaining(before))
  expect(
    files.flatMap((file) => faultsOfOutput(join(world.outputs, basename(file)), [world.held.get(file)])),
  ).toEqual([])
})

test('a second window and commands share the workspace with a window that removes their dataset', async ({
  sluice,
}) => {
  const world = await started(sluice)
  const path = world.rewrite('shared.csv', 40_000)
  const outputs = ['window', 'command'].map((name) => join(world.outputs, `${name}.csv`))
  world.noteSources()
  const inWindow = async () => {
    await world.done(
      await world.api.convert(await world.open({ path }), undefined, { ...CSV, path: outputs[0] }),
    )
    await world.api.removeDatasets([await world.open({ path })])
    await world.open({ path })
  }
  const env = { ...process.env, SLUICE_HOME: sluice.home }
  await Promise.all([
    inWindow(),
    promisify(execFile)(WINDOW[0], WINDOW.slice(1), { env }),
    world.command(['profile', path]),
    world.command(['sql', 'FROM t', `t=${path}`]),
    world.command(['convert', path, '-o', outputs[1]]),
  ])
  expect(outputs.flatMap((output) => faultsOfOutput(output, [world.held.get(path)]))).toEqual([])
  expect(await world.api.datasets()).toMatchObject([{ sourceState: 'current', rows: { kept: 40_000 } }])
  await world.expectOrder()
})

test('a document, a recipe and a workspace from a newer release are refused by name', async ({ sluice }) => {
  const { Workspace } = await import('../../src/engine/workspace/workspace.ts')
  new Workspace(sluice.home).close()
  const catalog = join(sluice.home, 'catalog.sqlite')
  new Sqlite(catalog).exec(`INSERT INTO documents VALUES ('analysis', 'a', '{"name":"Churn"}', 2)`).close()
  const page = await sluice.start()
  await expect(page.getByRole('alert')).toContainText('The analysis “Churn” is from a newer release')
  await sluice.drop(sluice.write('later.recipe.json', '{"format": "sluice-recipe", "version": 2}'))
  await expect(page.getByText('later.recipe.json is a recipe of version 2')).toBeVisible()
  await sluice.quit()

  new Sqlite(catalog).exec('PRAGMA user_version = 999').close()
  const before = readFileSync(catalog)
  await expect((await sluice.start()).getByRole('main')).toContainText(`${catalog} is from a newer release`)
  await sluice.quit()
  expect(readFileSync(catalog).equals(before)).toBe(true)
})

test('a pinned chart follows its column through a rename step, and back', async ({ sluice }) => {
  const spec = { kind: 'bar', x: { column: 'city' }, measure: { of: 'count' } }
  await openWithCharts(sluice, sluice.write('orders.csv', ordersCsv()), [spec])
  const steps = new Steps(sluice)
  await steps.add('Rename columns')
  await steps.column('Column', 'city')
  // On its way it is another column's name.
  await steps.field('New name').pressSequentially('placed in')
  await expect(sluice.chart('Rows by placed in')).toBeVisible()
  await steps.head(1).press('Delete')
  await expect(sluice.chart('Rows by city')).toBeVisible()
})

test('closing the window asks about unsaved rules', async ({ sluice }) => {
  const world = await started(sluice)
  const { page, app } = sluice
  await sluice.choose(join(world.rewrite('feed/day.csv', 1), '..'))
  await sluice.menu('add-store')
  await sluice.section('Rules').click()
  await sluice.button('Add a rule').click()
  await page.keyboard.type('*.csv')
  await app.evaluate(({ dialog }) => {
    dialog.showMessageBox = async (_window, { detail }) => ((globalThis.asked = detail), { response: 0 })
  })
  await sluice.menu('quit')
  expect(await app.evaluate(() => globalThis.asked)).toBe('Your changes to the rules of feed are not saved.')
})
