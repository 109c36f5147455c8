import { readFileSync } from 'node:fs'
import { filesHolding, listener, ordersIn, TOKEN } from '../feeds/sources.ts'
import { expect, test } from './sluice.ts'

const stateOf = ({ page }) => page.getByRole('status', { name: 'State of the feed' })
const listOf = ({ page }) => page.getByRole('navigation', { name: 'Feeds' })
const recipeOf = (sluice, feed) =>
  sluice.write('feed.json', JSON.stringify({ format: 'sluice-recipe', version: 1, feed }))

async function choose(sluice, item) {
  await sluice.button('More about this feed').click()
  await sluice.page.getByRole('menuitem', { name: item }).click()
}

test('a new feed says what it lacks, and is not kept until it is complete', async ({ sluice }) => {
  const page = await sluice.start()
  await sluice.button('Set up a feed…').click()
  await page.getByRole('button', { name: /^Database import/ }).click()
  await sluice.button('Run').click()
  await expect(page.getByRole('alert').filter({ hasText: 'The feed is not ready' })).toBeVisible()
  await expect(stateOf(sluice)).toHaveText('Not saved yet')
  await sluice.button('Discard').click()
  await expect(page.getByRole('heading', { name: 'New feed' })).toBeVisible()
  await expect(listOf(sluice)).toBeHidden()
})

test('a recipe is reviewed, added paused, tested, previewed, run, scheduled, copied and removed', async ({
  sluice,
}) => {
  const orders = ordersIn(sluice.folder)
  const page = await sluice.start()
  await sluice.drop(recipeOf(sluice, { name: 'Orders', schedule: '* * * * *', settings: orders.settings }))
  await expect(page.getByRole('region', { name: 'Reads' })).toContainText('shop.sqlite')
  await sluice.button('Add to feeds').click()
  await expect(stateOf(sluice)).toHaveText('Paused')

  await sluice.button('Show the settings').click()
  await sluice.button('Test connection').click()
  await expect(
    page.getByRole('region', { name: 'Connection test' }).getByRole('listitem').first(),
  ).toBeVisible()
  await sluice.section('Preview').click()
  await expect(sluice.cell(3, 2)).toHaveText('item 2')

  await sluice.section('Schedule').click()
  await page.getByLabel('Runs', { exact: true }).selectOption('By a cron expression')
  await page.getByLabel('Expression', { exact: true }).fill('61 * * * *')
  await expect(page.getByRole('alert')).toContainText('out of its range')
  await page.getByLabel('Runs', { exact: true }).selectOption('Every month')
  await page.getByLabel('At', { exact: true }).fill('04:30')
  await expect(page.getByRole('status', { name: 'Next runs' })).toContainText(
    'On day 1 of every month at 04:30',
  )
  await sluice.button('Save').click()
  await sluice.button('Copy').click()
  await expect.poll(() => sluice.clipboard()).toMatch(/^30 4 1 \* \* .*sluice\.js'? run .*recipe\.json/)
  await sluice.button('Resume').click()
  await expect(listOf(sluice)).toContainText(/Next · \d+-\d+-01 04:30/)

  await sluice.button('Run').click()
  await expect(stateOf(sluice)).toHaveText('Done')
  await expect(sluice.table('Runs').getByRole('cell', { name: '3', exact: true })).toBeVisible()
  await sluice.button('Open dataset').click()
  await expect(sluice.cell(3, 2)).toHaveText('item 2')

  await sluice.menu('show-feeds')
  await choose(sluice, 'Rename')
  await expect(page.getByLabel('Name of the feed')).toBeFocused()
  await page.keyboard.type('Shop\n')
  await expect(listOf(sluice)).toContainText('Shop')
  await choose(sluice, 'Save as recipe…')
  const saved = await sluice.finishConversion('shop.json')
  await sluice.button('Done').click()
  expect(JSON.parse(readFileSync(saved, 'utf8')).feed).toMatchObject({ name: 'Shop', schedule: '30 4 1 * *' })
  await sluice.drop(saved)
  await sluice.button('Show the feed').click()

  await choose(sluice, 'Duplicate')
  await sluice.button('Save').click()
  await expect(stateOf(sluice)).toHaveText('Never run')
  await listOf(sluice).getByRole('listitem').first().click()
  await choose(sluice, 'Remove…')
  await expect(page.getByRole('dialog')).toContainText('So is its dataset')
  await sluice.button('Remove').click()
  await expect(listOf(sluice).getByRole('listitem')).toHaveText([/Shop copy/])
})

test('a collector takes its token, fills a table that follows it, and starts again with the app', async ({
  sluice,
}) => {
  const { settings, need, send } = await listener()
  const page = await sluice.start()
  await sluice.drop(recipeOf(sluice, { name: 'Events', settings }))
  await sluice.button('Add to feeds').click()
  await sluice.section('Settings').click()
  await page.getByLabel(need.label).fill(TOKEN)
  await sluice.button('Start').click()
  await expect(stateOf(sluice)).toHaveText('Collecting')
  await expect.poll(() => send({ word: 'first' })).toBe(true)
  await expect(page.getByRole('list', { name: 'Jobs' })).toContainText('1 row')
  await sluice.button('Open dataset').click()
  await expect(page.getByRole('gridcell', { name: 'first' })).toBeVisible()
  await send({ word: 'second' })
  await expect(page.getByRole('gridcell', { name: 'second' })).toBeVisible()

  await sluice.quit()
  expect(filesHolding(sluice.home, TOKEN)).toEqual([])
  await sluice.start()
  await sluice.menu('show-feeds')
  const runs = sluice.table('Runs')
  await expect(runs.getByRole('cell', { name: 'Stopped', exact: true })).toBeVisible()
  await expect(runs.getByRole('cell', { name: 'Sluice', exact: true }).first()).toBeVisible()
})

test('with a key store, a secret outlasts the app, and only sealed', async ({ sluice }) => {
  const { settings, need } = await listener()
  // A test machine has no key store, so a reversible seal stands in for the system's.
  const lendKeyStore = () =>
    sluice.app.evaluate(({ safeStorage }) => {
      const flipped = (bytes) => Buffer.from(bytes.map((byte) => ~byte))
      safeStorage.isEncryptionAvailable = () => true
      safeStorage.getSelectedStorageBackend = () => 'gnome_libsecret'
      safeStorage.encryptString = (text) => flipped(Buffer.from(text))
      safeStorage.decryptString = (sealed) => flipped(sealed).toString()
    })
  const kept = () => sluice.page.getByText('Kept, encrypted by the system’s key store.')
  await sluice.start()
  await lendKeyStore()
  await sluice.drop(recipeOf(sluice, { name: 'Events', settings }))
  await sluice.button('Add to feeds').click()
  await sluice.section('Settings').click()
  await sluice.page.getByLabel(need.label).fill(TOKEN)
  await sluice.page.keyboard.press('Enter')
  await expect(kept()).toBeVisible()
  await sluice.menu('close-tab')
  await expect(kept()).toBeHidden()
  await sluice.quit()
  expect(filesHolding(sluice.home, TOKEN)).toEqual([])

  await sluice.start()
  await lendKeyStore()
  await sluice.menu('show-feeds')
  await sluice.section('Settings').click()
  await expect(kept()).toBeVisible()
  await sluice.button('Forget').click()
  await expect(sluice.page.getByLabel(need.label)).toHaveAttribute('placeholder', 'Not set')
})
