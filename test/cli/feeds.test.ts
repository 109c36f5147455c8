import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { newCollectSettings, newCollectSource } from '../../src/contract/feeds/collect.ts'
import { secretVariable } from '../../src/engine/feeds/secrets.ts'
import { failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { filesHolding, listener, ordersIn, TOKEN } from '../feeds/sources.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const runArguments = (home, ...rest) => [BIN, 'run', '--workspace', home, ...rest]
const run = (...args) => spawnSync(process.execPath, runArguments(...args), { encoding: 'utf8' })
const recipeOf = (feed) => fileOf(JSON.stringify({ format: 'sluice-recipe', version: 1, feed }), 'feed.json')

test.skipIf(process.platform === 'win32')(
  'the line for cron runs the feed, and shares its state with the window',
  async () => {
    const home = join(newFolder(), "Ann's 100% $HOME")
    mkdirSync(home)
    const { api } = start(home)
    const orders = ordersIn(newFolder())
    await api.saveFeed({ id: 'orders', name: 'Orders', schedule: '0 6 1 1 *', settings: orders.settings })
    const { cron } = await api.schedulerLines('orders')
    expect(spawnSync('/bin/sh', ['-c', cron.slice('0 6 1 1 * '.length)], { env: {} }).status).toBe(0)
    orders.add(2)
    await api.runFeed('orders')
    await vi.waitUntil(async () => !(await api.feeds())[0].job, { timeout: 60_000 })
    expect(await api.feedRuns('orders')).toMatchObject([
      { startedBy: 'user', state: 'done', counts: { rows: 2 } },
      { startedBy: 'command', state: 'done', counts: { rows: 3 } },
    ])
  },
)

test('--explain tells what a feed touches, and does nothing', async () => {
  const home = newFolder()
  const { settings, need, port } = await listener()
  const { status, stdout } = run(home, recipeOf({ settings }), '--explain')
  expect([status, existsSync(join(home, 'feeds'))]).toEqual([0, false])
  for (const part of [
    `127.0.0.1:${port}`,
    'A dataset in the workspace',
    `${secretVariable(need.name)}  (not set)`,
  ])
    expect(stdout).toContain(part)
})

test('a wrong recipe, a wrong flag and a missing secret are told apart', async () => {
  const { settings, need } = await listener()
  const outcome = (feed, ...flags) => {
    const { status, stderr } = run(newFolder(), recipeOf(feed), ...flags)
    return `${status} ${stderr}`
  }
  expect(outcome({ settings: { kind: 'sqoop' } })).toMatch(/^1 .*settings\.kind must be one of import/)
  expect(outcome({ settings: { ...settings, colour: 1 } })).toMatch(/^1 .*unknown key “colour”/)
  expect(outcome({ settings }, '-o', 'out.csv')).toMatch(/^2 .*is a feed/)
  expect(outcome({ settings })).toMatch(new RegExp(`^1 .*is not set.*${secretVariable(need.name)}`, 's'))
})

test('--once takes what is in a folder, and ends', () => {
  const [home, path] = [newFolder(), newFolder()]
  writeFileSync(join(path, 'a.csv'), 'n\n1\n2\n')
  const settings = {
    ...newCollectSettings(),
    source: { ...newCollectSource('folder'), path, settleSeconds: 0 },
  }
  expect(run(home, recipeOf({ settings }), '--once')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('2 rows'),
  })
})

test('a running command keeps other runs out, and stops in order on a signal', async () => {
  const { api, home } = start()
  const { settings, need, send } = await listener(3600)
  const feed = { id: 'events', name: 'Events', settings }
  await api.saveFeed(feed)
  const env = { ...process.env, [secretVariable(need.name)]: TOKEN }
  const command = spawn(process.execPath, runArguments(home, recipeOf(feed)), { env, stdio: 'ignore' })
  onTestFinished(() => void command.kill('SIGKILL'))
  await vi.waitUntil(() => send({ n: 1 }), { timeout: 60_000 })
  expect(run(home, recipeOf(feed))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('running already'),
  })
  expect((await failureOf(api.runFeed('events'))).message).toContain('running already')
  expect((await failureOf(api.removeFeed('events'))).message).toContain('running already')

  command.kill('SIGTERM')
  expect(await once(command, 'exit')).toEqual([0, null])
  expect(await api.feedRuns('events')).toMatchObject([{ state: 'stopped', counts: { rows: 1 } }])
  expect(filesHolding(home, TOKEN)).toEqual([])
})
