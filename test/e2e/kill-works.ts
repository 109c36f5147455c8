import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { posts, POSTS_END } from '../../src/engine/samples/posts.ts'
import { writeRecords } from '../../src/engine/samples/write.ts'
import { digest, faultsOfOutput, merged } from '../faults/ledgers.ts'
import { WHOLE_SITE } from '../../src/contract/stack-exchange.ts'
import { duckdb } from './files.ts'
import { expect } from './sluice.ts'

const ROWS = 20_000
/** Together they are enough to be worth resuming. */
const [DAYS, DAY_ROWS] = [10, 17_000]
const CSV = { format: 'csv', codec: 'none' }

const viewOf = (datasetId, more = {}) => ({ datasetId, filters: [], search: '', sort: [], ...more })

/**
 * Kinds of work to be killed in. `prepare` comes before each `run`, and `verify` after it, however it ended. `finish`
 * runs it again to its end, and tells whether anything was taken over.
 */
export async function worksIn(world) {
  const { sources, outputs, held, sluice } = world
  const store = join(sources, 'feed')
  const rewriteDays = (count = DAYS) =>
    Array.from({ length: count }, (_, day) => world.rewrite(`feed/day-2024-03-${10 + day}.csv`, DAY_ROWS))
  const days = rewriteDays()
  await world.api.addStore(store)
  await world.api.setRules(store, [{ glob: 'day-*.csv', category: 'days' }])
  const category = { path: store, category: { name: 'days' } }
  await writeRecords(join(sources, 'Posts.xml'), posts(1, { questionsPerDay: 4 }), 2e6, POSTS_END)
  const postsId = await world.open({ path: join(sources, 'Posts.xml') })
  const fixed = world.rewrite('fixed.csv', ROWS)
  const fixedId = await world.open({ path: fixed })
  const datasetOf = async (path) => (await world.api.datasets()).find(({ source }) => source.path === path)

  /** A dataset that calls itself current has each file's rows as they are now. */
  async function expectNotStale(path, files) {
    const dataset = await datasetOf(path)
    if (dataset?.sourceState !== 'current') return
    const { rows, edition } = held.get(files.at(-1))
    expect(await world.api.count(viewOf(dataset.id))).toBe(rows * files.length)
    expect(await world.api.count(viewOf(dataset.id, { search: edition }))).toBe(rows)
  }

  /** Replaces an output again and again, so that there is always an old one to lose. */
  function replacing(name, write, faultsOf = faultsOfOutput) {
    const [path, output] = [join(sources, `${name}.csv`), join(outputs, name)]
    const written = []
    return {
      name,
      prepare: () => void written.push(held.get(world.rewrite(`${name}.csv`, ROWS))),
      run: () => write(path, output),
      async verify() {
        expect(await faultsOf(output, written)).toEqual([])
      },
    }
  }
  async function faultsOfFolder(folder, candidates) {
    const [[rows, editions]] = await duckdb(
      `SELECT count(*)::INT, list(DISTINCT edition) FROM '${folder}/*/*.parquet'`,
    )
    const found = editions.length === 1 && candidates.find(({ edition }) => edition === editions[0])
    const listing = `${folder}.rejects.csv`
    const isOwn = existsSync(listing)
      ? readFileSync(listing, 'utf8').includes(editions[0])
      : !found.hasRejects
    return found && rows === ROWS && isOwn ? [] : [`${folder} has ${rows} rows of ${editions}`]
  }
  const inWindow = (settings) => async (path, output) =>
    world.done(
      await world.api.convert(await world.open({ path }), undefined, {
        ...settings,
        path: output,
        replace: true,
      }),
    )

  function batch(name, convertEach) {
    const [folder, files] = [join(outputs, name), days.slice(0, 3)]
    const faults = (mustAllBeThere) =>
      files.flatMap((file) => {
        const output = join(folder, basename(file))
        return mustAllBeThere || existsSync(output) ? faultsOfOutput(output, [held.get(file)]) : []
      })
    return {
      name,
      prepare() {
        rmSync(folder, { recursive: true, force: true })
        mkdirSync(folder)
      },
      run: () => convertEach(files, folder),
      verify: () => expect(faults(false)).toEqual([]),
      async finish() {
        const before = files.filter((file) => existsSync(join(folder, basename(file)))).length
        // It had ended, so there is nothing to go on with.
        if (before === files.length) return false
        expect(await convertEach(files, folder)).toBe(before)
        expect(faults(true)).toEqual([])
        return before > 0
      },
    }
  }

  /** Work whose answer is stored beside a dataset, and must be the same however often it was cut short. */
  function derived(name, datasetId, ask) {
    let first
    return {
      name,
      async prepare() {
        const { revision } = (await world.api.datasets()).find(({ id }) => id === datasetId)
        const folder = join(sluice.home, 'datasets', revision)
        for (const file of readdirSync(folder))
          if (/^check-|-\d+\.parquet$/.test(file)) rmSync(join(folder, file))
      },
      run: ask,
      verify: async () => expect(await ask()).toEqual((first ??= await ask())),
    }
  }

  const all = join(outputs, 'all.csv')
  const expectMerged = () =>
    expect(digest(readFileSync(all))).toBe(digest(merged(days.map((day) => held.get(day)))))
  const mergeDays = () => world.command(['convert', ...days, '-o', all, '--force'])
  const one = join(sources, 'one.csv')
  const ingest = { prepare: () => world.rewrite('one.csv', ROWS), verify: () => expectNotStale(one, [one]) }
  const fresh = join(outputs, 'fresh.csv')
  const strays = join(store, 'strays')
  let [strayCount, saved, limit] = [0, 0, 1000]
  const steps = () => [
    { kind: 'sort', by: [{ column: 'note', descending: true }] },
    { kind: 'limit', rows: limit },
    { kind: 'group', by: ['id'], measures: [], keepRows: false },
  ]

  return {
    jobs: [
      { name: 'ingest', ...ingest, run: () => world.open({ path: one }) },
      {
        name: 'category',
        prepare: () => rewriteDays(),
        run: () => world.open(category),
        async verify() {
          await world.api.scanStore(store)
          await expectNotStale(store, days)
        },
        async finish() {
          await world.open(category)
          await expectNotStale(store, days)
          const { sourceState, rows, notices } = await datasetOf(store)
          expect([sourceState, rows.setAside]).toEqual(['current', DAYS / 2])
          return notices.some(({ isResumed }) => isResumed)
        },
      },
      {
        name: 'new output',
        prepare: () => [fresh, `${fresh}.rejects.csv`].forEach((path) => rmSync(path, { force: true })),
        run: async () => world.done(await world.api.convert(fixedId, undefined, { ...CSV, path: fresh })),
        verify: () =>
          expect(
            existsSync(fresh)
              ? faultsOfOutput(fresh, [held.get(fixed)])
              : readdirSync(outputs).filter((name) => name.startsWith('fresh')),
          ).toEqual([]),
      },
      replacing('replaced', inWindow(CSV)),
      replacing(
        'partitioned',
        inWindow({ format: 'parquet', codec: 'zstd', partitionBy: ['part'] }),
        faultsOfFolder,
      ),
      batch('batch', async (files, folder) => {
        const inputs = files.map((path) => ({ source: { path } }))
        const { batch } = await world.done(await world.api.convertEach({ inputs, settings: CSV, folder }))
        if (batch.counts.failed > 0) throw new Error('An input failed.')
        return batch.takenOver
      }),
    ],
    queries: [
      {
        name: 'steps',
        prepare: () => limit++,
        run: () => world.api.count(viewOf(fixedId, { steps: steps() })),
        verify: async () => expect(await world.api.count(viewOf(fixedId, { steps: steps() }))).toBe(limit),
      },
      derived('report', postsId, () => world.api.siteReport({ postsId, scope: WHOLE_SITE }, 'overview')),
      derived('checks', fixedId, () =>
        Promise.all(
          ['duplicateRows', 'oddValues', 'fieldCounts'].map((name) => world.api.check(fixedId, name)),
        ),
      ),
      {
        name: 'scan',
        prepare() {
          mkdirSync(strays, { recursive: true })
          for (let more = 0; more < 200; more++) writeFileSync(join(strays, `${strayCount++}.txt`), '')
        },
        run: () => world.api.scanStore(store),
        async verify() {
          const { categories } = await world.api.scanStore(store)
          expect(categories.reduce((sum, { files }) => sum + files, 0)).toBe(DAYS + strayCount)
        },
      },
      {
        name: 'documents',
        async run() {
          for (let more = 0; more < 30; more++) {
            await world.api.saveDocument('query', {
              id: 'kept',
              name: String(saved + 1),
              sql: 'SELECT 1\n'.repeat(9000),
            })
            saved++
          }
        },
        async verify() {
          const [{ name, sql }] = await world.api.documents('query')
          // The last may have been stored without the word of it coming back.
          expect([[saved, saved + 1].includes(Number(name)), sql.length]).toEqual([true, 81_000])
        },
      },
    ],
    preferences: {
      name: 'preferences',
      async run() {
        for (let more = 0; more < 10; more++) await sluice.menu(more % 2 ? 'theme-dark' : 'theme-light')
      },
      verify: () =>
        expect(JSON.parse(readFileSync(join(sluice.home, 'window', 'sluice.json'), 'utf8')).theme).toMatch(
          /dark|light/,
        ),
    },
    commands: [
      { name: 'profile command', ...ingest, run: () => world.command(['profile', one]) },
      replacing('replaced by command', (path, output) =>
        world.command(['convert', path, '-o', output, '--format', 'csv', '--force']),
      ),
      replacing(
        'partitioned by command',
        (path, output) =>
          world.command([
            'convert',
            path,
            '-o',
            output,
            '--format',
            'parquet',
            '--partition-by',
            'part',
            '--force',
          ]),
        faultsOfFolder,
      ),
      {
        name: 'merge command',
        prepare: () => rmSync(all, { force: true }),
        run: mergeDays,
        verify: () => existsSync(all) && expectMerged(),
        async finish() {
          const said = await mergeDays()
          expectMerged()
          return said.includes('Went on from an interrupted read')
        },
      },
      batch('batch command', async (files, folder) => {
        const said = await world.command(['convert', ...files, '--each', '--format', 'csv', '-o', folder])
        return said.match(/^Taken over/gm)?.length ?? 0
      }),
    ],
  }
}
