import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { describe, expect, test, vi } from 'vitest'
import { compare } from '../../src/engine/catalog/listing.ts'
import { walk } from '../../src/engine/catalog/walk.ts'
import { StoreWatch } from '../../src/engine/catalog/watch.ts'
import { Workspace } from '../../src/engine/workspace/workspace.ts'
import { failureOf, fileOf, newFolder, range } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { days, put, storeOf } from './stores.ts'

const SHARED = 'sluice-catalog.json'
const RULE = { glob: 'a_*', category: 'a' }
const pathsIn = async (api, store, more = {}) =>
  (await api.catalogFiles({ store, offset: 0, limit: 100, ...more })).files.map(({ path }) => path)
const soon = (check) => vi.waitFor(check, { timeout: 30_000 })

test('a workspace of the first release opens with its dataset, and takes stores', async () => {
  const path = fileOf('a\n1\n2\n')
  const first = start()
  const { view } = await first.open(path)
  await first.close()
  const sqlite = new Sqlite(join(first.home, 'catalog.sqlite'))
  sqlite
    .exec('DROP TABLE documents; DROP TABLE store_files; DROP TABLE stores; PRAGMA user_version = 1')
    .close()

  const { api, open } = start(first.home)
  expect([(await open(path)).job, await api.count(view)]).toEqual([null, 2])
  expect((await api.addStore(storeOf(['a.csv']))).categories).toMatchObject([{ name: 'default', files: 1 }])
})

describe('a scan', () => {
  test('says what changed, and applies the rules again', async () => {
    const store = storeOf(['a_20140901', 'a_20140902', 'a_20140903', 'other'])
    const { api, heard } = start()
    fs.utimesSync(join(store, 'a_20140902'), 1000, 1000)
    await api.addStore(store)
    expect(heard.stores.map(([{ scanning }]) => scanning)).toEqual([true, false])
    await api.setRules(store, [RULE])
    const [{ revision }] = await api.stores()
    expect(await api.scanStore(store)).toMatchObject({ revision, lastScan: { added: { count: 0 } } })

    fs.rmSync(join(store, 'a_20140903'))
    put(store, 'new/a_20140905')
    // The same size and modification time, as after `cp -p`.
    put(store, 'a_20140902', 'id\n2\n')
    fs.utimesSync(join(store, 'a_20140902'), 1000, 1000)
    const after = await api.scanStore(store)
    expect(after.revision).not.toBe(revision)
    expect(after).toMatchObject({
      lastScan: {
        added: { count: 1, examples: ['new/a_20140905'] },
        changed: { count: 1, examples: ['a_20140902'] },
        removed: { count: 1, examples: ['a_20140903'] },
      },
      categories: [
        { name: 'a', files: 3, bytes: 15, first: '2014-09-01', last: '2014-09-05', gaps: 2 },
        { name: 'default', files: 1, undated: 1 },
      ],
    })
  })

  test('compares listings whatever their order', () => {
    const listing = (paths) => ({ paths, facts: new Float64Array(paths.length * 3) })
    expect(compare(listing(['z', 'b', 'm', 'a']), listing(['a', 'y', 'z', 'm']))).toEqual({
      added: ['y'],
      changed: [],
      removed: ['b'],
    })
  })

  test('takes odd names and links, and leaves out what is hidden, loops and the workspace', async () => {
    const odd = ['a b/it\'s "x".csv', 'y[1]*%.csv', 'é.csv']
    const store = storeOf([...odd, '.hidden', '.git/config'])
    fs.symlinkSync(fileOf('a\n'), join(store, 'linked.csv'))
    fs.symlinkSync(storeOf(['far.csv']), join(store, 'outside'))
    for (const [name, target] of Object.entries({
      loop: '.',
      up: '..',
      alias: 'a b',
      dead: 'nowhere',
      self: 'self',
    }))
      fs.symlinkSync(target, join(store, name))
    execFileSync('mkfifo', [join(store, 'pipe')])
    const { api, home } = start(join(store, 'workspace'))
    expect((await api.addStore(store)).lastScan.unreadable.count).toBe(0)
    expect(await pathsIn(api, store)).toEqual([...odd, 'linked.csv', 'outside/far.csv'].sort())
    expect((await failureOf(api.addStore(home))).message).toContain('own workspace')
    expect((await failureOf(api.addStore(join(store, 'é.csv')))).message).toContain('is not a folder')
  })

  test('keeps what it cannot read, and says so', async () => {
    const store = storeOf(['a.csv'])
    const link = join(store, 'far')
    fs.symlinkSync(storeOf(['b.csv']), link)
    const { api } = start()
    await api.addStore(store)
    // Unlike a lack of permission, a name that is too long also stops the superuser.
    fs.unlinkSync(link)
    fs.symlinkSync('x'.repeat(300), link)
    const { lastScan } = await api.scanStore(store)
    expect(lastScan).toMatchObject({ removed: { count: 0 }, unreadable: { count: 1, examples: ['far'] } })
    expect(await pathsIn(api, store)).toEqual(['a.csv', 'far/b.csv'])
  })

  test('refuses more files than the limit', () => {
    const store = storeOf(['a', 'b/c', 'b/d'])
    expect(walk(store, { workspace: newFolder(), maxFiles: 3 }).listing.paths).toHaveLength(3)
    expect(() => walk(store, { workspace: newFolder(), maxFiles: 2 })).toThrow('limit of 2 files')
  })

  test('that several threads share gives each file its own size', async () => {
    const store = storeOf({})
    for (const index of range(26_000))
      fs.writeFileSync(join(store, `f${index}`), index % 100 ? '' : `f${index}`)
    const { api } = start()
    await api.addStore(store)
    const { files } = await api.catalogFiles({ store, offset: 0, limit: 30_000 })
    const wrong = files.filter(
      ({ path, bytes, modifiedAt }) => !modifiedAt || bytes !== (path.slice(1) % 100 ? 0 : path.length),
    )
    expect([files.length, wrong]).toEqual([26_000, []])
  })
})

describe('an offline store keeps its index', () => {
  test('when its folder is gone', async () => {
    const store = storeOf(['a.csv'])
    const { api } = start()
    await api.addStore(store)
    fs.renameSync(store, `${store}-away`)
    expect(await api.stores()).toMatchObject([{ state: 'offline' }])
    expect(await api.scanStore(store)).toMatchObject({ state: 'offline', categories: [{ files: 1 }] })
    fs.renameSync(`${store}-away`, store)
    expect(await api.scanStore(store)).toMatchObject({ state: 'online', lastScan: { added: { count: 0 } } })
  })

  test('when an empty folder of another drive is left, but not when it was emptied', async () => {
    const store = storeOf(['a.csv'])
    const { api, home } = start()
    await api.addStore(store)
    fs.rmSync(join(store, 'a.csv'))
    const workspace = new Workspace(home)
    const moveDrive = (by) => workspace.stores.table.update(store, ({ device }) => ({ device: device + by }))
    moveDrive(1)
    expect(await api.scanStore(store)).toMatchObject({ state: 'offline', categories: [{ files: 1 }] })
    moveDrive(-1)
    expect(await api.scanStore(store)).toMatchObject({ state: 'online', categories: [] })
    workspace.close()
  })
})

test('a watched store follows its files, after a restart and after being away', async () => {
  const store = storeOf(['a.csv'])
  const first = start()
  await first.api.addStore(store)
  await first.api.watchStore(store, true)
  await first.close()
  put(store, 'b.csv')

  const { api, heard } = start(first.home)
  const announced = (state, files) =>
    soon(() =>
      expect(heard.stores.at(-1)).toMatchObject([{ state, scanning: false, categories: [{ files }] }]),
    )
  await announced('online', 2)
  put(store, 'new/deep/c.csv')
  await announced('online', 3)
  fs.renameSync(store, `${store}-away`)
  await announced('offline', 3)
  put(`${store}-away`, 'd.csv')
  fs.renameSync(`${store}-away`, store)
  await announced('online', 4)
  // By now the scans that follow a new watch are over, so only the watch itself can notice.
  await new Promise((resolve) => setTimeout(resolve, 2000))
  expect((await api.stores())[0].lastScan.added.examples).toEqual(['d.csv'])
  put(store, 'new/deep/e.csv')
  await announced('online', 5)
  await api.removeStore(store)
  expect([heard.stores.at(-1), fs.existsSync(join(store, 'a.csv'))]).toEqual([[], true])
})

test('a watch that cannot be set says so, until it can', async () => {
  const watch = new StoreWatch({ rescan: async () => {}, isOnline: async () => true })
  await watch.follow([{ path: join(newFolder(), 'x'.repeat(300)), identity: '1' }])
  expect(watch.problem).toMatch(/can be watched.*rescanned every 5 minutes/)
  await watch.follow([{ path: newFolder(), identity: '2' }])
  expect(watch.problem).toBeNull()
  watch.close()
})

describe('rules', () => {
  const names = [...days(3).map((date) => `a_${date}.csv`), 'a_x.tmp', 'b.csv']

  test('are previewed without being saved, also while they are wrong', async () => {
    const store = storeOf(names)
    const { api } = start()
    await api.addStore(store)
    const ignore = { glob: '*.tmp', category: 'ignore' }
    expect((await api.previewRules(store, [RULE])).rules).toMatchObject([{ files: 4, undated: 1 }])
    const wrong = [
      { glob: 'b[', category: 'b' },
      { glob: 'c*', category: 'c', datePattern: 'MM' },
    ]
    expect(await api.previewRules(store, [ignore, RULE, ...wrong])).toMatchObject({
      rules: [
        { files: 1, problem: null },
        { files: 3, shadowed: 1, undated: 0, last: '2014-09-03', datePattern: 'YYYY-MM-DD' },
        { files: 0, problem: expect.stringContaining('not closed') },
        { problem: expect.stringContaining('no year') },
      ],
      unmatched: { count: 1, examples: ['b.csv'] },
    })
    expect((await failureOf(api.setRules(store, wrong))).kind).toBe('usage')
    expect((await api.stores())[0].rules).toEqual([])
  })

  test('give the files their categories, in order', async () => {
    const store = storeOf(names)
    const { api } = start()
    await api.addStore(store)
    await api.setRules(store, [
      { glob: '*.tmp', category: 'ignore' },
      RULE,
      { glob: 'z*', category: '__proto__' },
    ])
    const [{ categories }] = await api.stores()
    expect(categories.map(({ name, files }) => `${name} ${files}`)).toEqual([
      'a 3',
      '__proto__ 0',
      'default 1',
      'ignore 1',
    ])
    expect(await pathsIn(api, store, { category: 'a', from: '2014-09-02', to: '2014-09' })).toEqual(
      names.slice(1, 3),
    )
    expect(await pathsIn(api, store, { search: 'A_X' })).toEqual(['a_x.tmp'])
    expect(await api.category({ store, category: 'a' })).toMatchObject({
      datePattern: 'YYYY-MM-DD',
      example: names[2],
    })
    expect((await api.category({ store, category: '__proto__' })).settings).toEqual({ read: {} })
    expect(await api.proposeRules(store)).toEqual([])
  })
})

describe('the file beside the data', () => {
  test('is written only on request, and gives a colleague the same catalog', async () => {
    const store = storeOf(['a_1.csv'])
    const name = { store, category: 'a' }
    const settings = { read: { columns: { id: { readAs: 'text' } } }, dateColumn: 'day' }
    const { api } = start()
    await api.addStore(store)
    await api.setRules(store, [RULE])
    await api.setCategorySettings(name, settings)
    expect([fs.readdirSync(store), (await api.stores())[0].shared]).toEqual([['a_1.csv'], 'absent'])
    await api.shareStore(store)
    expect(fs.readdirSync(store)).toEqual(['a_1.csv', SHARED])

    const colleague = start().api
    expect(await colleague.addStore(store)).toMatchObject({
      shared: 'same',
      rules: [RULE],
      categories: [{ files: 1 }],
    })
    expect((await colleague.category(name)).settings).toEqual(settings)
    await colleague.setRules(store, [])
    expect(await colleague.scanStore(store)).toMatchObject({ shared: 'different', rules: [] })
    await colleague.adoptShared(store)
    expect(await colleague.stores()).toMatchObject([{ shared: 'same', categories: [{ name: 'a' }] }])
  })

  test.each([
    ['{"version": 1, "rules": [', 'cannot be used'],
    ['null', 'must be an object'],
    ['{"version": 2, "anything": 1}', 'newer release'],
    ['{"version": 1, "rules": [{"glob": "*"}]}', 'rules[0].category must be text'],
    ['{"version": 1, "rules": [{"glob": "[", "category": "a"}]}', 'not closed'],
    [
      '{"version": 1, "rules": [], "settings": {"a": {"read": {"delimter": ";"}}}}',
      'settings.a.read.delimter',
    ],
  ])('%s is refused by name, and unharmed', async (json, reason) => {
    const store = storeOf({ 'a.csv': 'a\n', [SHARED]: json })
    const { api } = start()
    const { problem, rules, categories } = await api.addStore(store)
    expect([rules, categories[0].files]).toEqual([[], 1])
    const refusals = [await failureOf(api.adoptShared(store)), await failureOf(api.shareStore(store))]
    for (const message of [problem, ...refusals.map(({ message }) => message)]) {
      expect(message).toContain(join(store, SHARED))
      expect(message).toContain(reason)
    }
    expect(fs.readFileSync(join(store, SHARED), 'utf8')).toBe(json)
  })
})
