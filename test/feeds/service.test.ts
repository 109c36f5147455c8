import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { feedFolders } from '../../src/engine/feeds/folders.ts'
import { beginRun, runsOf, saveRun } from '../../src/engine/feeds/history.ts'
import { failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { filesHolding, listener, ordersIn, TOKEN } from './sources.ts'

const DAY = 86_400_000
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 100 })
const statusOf = async ({ api }, id) => (await api.feeds()).find((feed) => feed.id === id)
const idle = (engine, id) =>
  until(async () => {
    const status = await statusOf(engine, id)
    return !status.job && status
  })

async function run(engine, id) {
  await engine.api.runFeed(id)
  return (await idle(engine, id)).lastRun
}

async function rowsOf(engine, id) {
  const { view } = await engine.open(await engine.api.feedTable(id))
  return engine.api.count(view)
}

async function startCollector(engine, id, rollSeconds?) {
  const http = await listener(rollSeconds)
  await engine.api.setSecret(http.need.name, TOKEN)
  await engine.api.saveFeed({ id, name: id, settings: http.settings })
  await engine.api.runFeed(id)
  await until(() => http.send({ n: 1 }))
  return http
}

test('a feed is tested, previewed, run, followed as a table, and removed with all it keeps', async () => {
  const engine = start()
  const { api } = engine
  const orders = ordersIn(newFolder())
  const feed = { id: 'orders', name: 'Orders', settings: orders.settings }
  expect((await api.testFeed(feed)).length).toBeGreaterThan(0)
  expect((await api.previewFeed(feed)).rows[2]).toEqual(['3', 'item 2'])
  expect(existsSync(join(engine.home, 'feeds'))).toBe(false)

  await api.saveFeed(feed)
  expect(await run(engine, 'orders')).toMatchObject({ state: 'done', startedBy: 'user', counts: { rows: 3 } })
  expect(await rowsOf(engine, 'orders')).toBe(3)
  orders.add(2)
  await api.saveFeed({ ...feed, name: 'Renamed' })
  await run(engine, 'orders')
  await until(async () => (await api.datasets())[0].sourceState === 'changed')
  expect(await rowsOf(engine, 'orders')).toBe(5)
  expect((await api.feedRuns('orders')).map(({ counts }) => counts.rows)).toEqual([2, 3])
  expect((await api.stores()).map(({ name }) => name)).toEqual(['Renamed'])

  await api.removeFeed('orders')
  expect([await api.feeds(), await api.stores(), await api.datasets(), engine.heard.feeds.at(-1)]).toEqual([
    [],
    [],
    [],
    [],
  ])
  expect([existsSync(join(engine.home, 'feeds/orders')), existsSync(orders.path)]).toEqual([false, true])
})

test('what could not run is not saved', async () => {
  const { api, home } = start()
  const { settings } = ordersIn(newFolder())
  const refusal = async (change) =>
    (await failureOf(api.saveFeed({ id: 'a', name: 'A', settings, ...change }))).message
  const withUrl = (url) => ({ settings: { ...settings, server: { url } } })
  expect(await refusal({ id: '../a' })).toContain('id must be')
  expect(await refusal({ schedule: 'daily' })).toContain('five fields')
  expect(await refusal(withUrl('sqlite:shop.sqlite'))).toContain('not a full path')
  expect(await refusal(withUrl('postgresql://ann:pasted-in@127.0.0.1/shop'))).not.toContain('pasted-in')
  expect([await api.feeds(), filesHolding(home, 'pasted-in')]).toEqual([[], []])
})

test('missed times are made up for by one run at the start, unless the feed is paused', async () => {
  const first = start()
  const { settings } = ordersIn(newFolder())
  for (const id of ['due', 'paused'])
    await first.api.saveFeed({ id, name: id, settings, schedule: '0 6 1 1 *' })
  await first.api.pauseFeed('paused', true)
  for (const feed of await first.api.documents('feed'))
    await first.api.saveDocument('feed', { ...feed, dueAt: Date.now() - 1000 * DAY })
  await first.close()

  const second = start(first.home)
  await until(async () => (await statusOf(second, 'due')).lastRun?.state === 'done')
  expect((await idle(second, 'due')).nextRunAt).toBeGreaterThan(Date.now())
  await second.api.pauseFeed('paused', false)
  await second.close()
  expect(second.children).toHaveLength(1)
  expect(runsOf(feedFolders(first.home, 'due'))).toMatchObject([{ startedBy: 'schedule' }])
})

test('collectors leave the queue free, stop in order, and start again with the app', async () => {
  const first = start()
  const [kept] = await Promise.all([
    startCollector(first, 'kept', 3600),
    startCollector(first, 'stopped', 3600),
  ])
  await first.open(fileOf('a\n1\n', 'small.csv'))
  expect((await failureOf(first.api.runFeed('kept'))).message).toContain('running already')
  await first.api.stopFeed('stopped')
  expect(await statusOf(first, 'stopped')).toMatchObject({ isOn: false, lastRun: { state: 'stopped' } })
  await first.close()

  const second = start(first.home)
  await until(async () => (await statusOf(second, 'kept')).lastRun.failure?.message.includes('is not set'))
  await second.api.setSecret(kept.need.name, TOKEN)
  await until(() => kept.send({ n: 2 }))
  expect(await second.api.feedRuns('stopped')).toHaveLength(1)
  await second.api.pauseFeed('kept', true)
  expect([await kept.send({ n: 3 }), await rowsOf(second, 'kept')]).toEqual([false, 2])
  await second.close()
  expect(filesHolding(first.home, TOKEN)).toEqual([])
})

test('a killed run shows as interrupted, and leaves no lock', async () => {
  const engine = start()
  const http = await startCollector(engine, 'events')
  engine.children[0].kill('SIGKILL')
  expect((await idle(engine, 'events')).lastRun.state).toBe('interrupted')
  await until(() => http.send({ n: 2 }))
  expect((await engine.api.feedRuns('events')).map(({ state }) => state)).toEqual(['running', 'interrupted'])
})

test('a password that a server says back reaches no error and no file', async () => {
  // PostgreSQL's wire: asks for the password in clear, and refuses it by quoting it.
  const message = (type, body) => {
    const bytes = Buffer.from(`${type}....${body}`, 'latin1')
    bytes.writeInt32BE(bytes.length - 1, 1)
    return bytes
  }
  const server = createServer((socket) =>
    socket
      .on('error', () => {})
      .on('data', (sent) =>
        socket.write(
          sent[0]
            ? message('E', `SFATAL\0CXX000\0MNever heard of ${sent.subarray(5)}\0`)
            : message('R', '\0\0\0\x03'),
        ),
      ),
  ).listen(0, '127.0.0.1')
  await once(server.unref(), 'listening')
  const engine = start()
  const { api } = engine
  const url = `postgresql://ann@127.0.0.1:${server.address().port}/shop`
  const feed = { id: 'a', name: 'A', settings: { ...ordersIn(newFolder()).settings, server: { url } } }
  await api.setSecret((await api.feedReach(feed.settings)).secrets[0].name, TOKEN)
  await api.saveFeed(feed)
  const failures = [await failureOf(api.testFeed(feed)), (await run(engine, 'a')).failure]
  for (const { message } of failures) expect(message).toContain('Never heard of •••')
  await engine.close()
  expect(filesHolding(engine.home, TOKEN)).toEqual([])
})

test('a recipe moves with its folder, and reading it saves and runs nothing', async () => {
  const { api, children } = start()
  const [here, there] = [newFolder(), newFolder()]
  const feed = { id: 'orders', name: 'Orders', schedule: '* * * * *', settings: ordersIn(here).settings }
  await api.saveFeedRecipe({ path: join(here, 'a.json'), replace: false }, feed)
  writeFileSync(join(there, 'a.json'), readFileSync(join(here, 'a.json')))
  const opened = await api.readFeedRecipe(join(there, 'a.json'))
  expect(opened.feed).toMatchObject({
    ...feed,
    settings: { server: { url: `sqlite:${join(there, 'shop.sqlite')}` } },
  })
  expect([await api.feeds(), children]).toEqual([[], []])
})

test('the history keeps the last 100 runs, and gets over a damaged one', () => {
  const folders = feedFolders(newFolder(), 'a')
  mkdirSync(folders.runs, { recursive: true })
  for (let rows = 1; rows <= 105; rows++)
    saveRun(folders, { startedAt: beginRun(folders), state: 'done', counts: { rows } })
  const runs = runsOf(folders, Infinity)
  expect([runs.length, runs[0].counts.rows, runs[99].counts.rows]).toEqual([100, 105, 6])
  writeFileSync(join(folders.runs, `${runs[1].startedAt}.json`), '')
  expect(runsOf(folders)).toHaveLength(99)
})

test('with no feeds, the engine loads no kind, driver or schedule', () => {
  const script = `
    const loaded = []
    process.getBuiltinModule('module').registerHooks({ load: (url, context, next) => (loaded.push(url), next(url, context)) })
    const { createService } = await import(${JSON.stringify(new URL('../../src/engine/service.ts', import.meta.url))})
    const { api, close } = createService({ home: process.argv[1] })
    await api.feeds()
    await close()
    console.log(loaded.join('\\n'))`
  const loaded = execFileSync(process.execPath, ['--input-type=module', '-e', script, newFolder()], {
    encoding: 'utf8',
  })
  expect(loaded).toContain('feeds/api.ts')
  expect(
    loaded.match(
      /.*(feeds\/live|kind\.ts|node_modules\/(croner|pg|mysql2|oracledb|@clickhouse|@aws-sdk)\/).*/g,
    ),
  ).toBeNull()
})
