import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gzipSync } from 'node:zlib'
import { expect } from 'vitest'
import { TASK_COMMAND } from '../../src/engine/cluster/ingest/executors.ts'
import { ingestOnCluster } from '../../src/engine/cluster/ingest/ingest.ts'
import { serveTask } from '../../src/engine/cluster/ingest/serve.ts'
import { unpacked } from '../../src/engine/cluster/ingest/wire.ts'
import { Storage } from '../../src/engine/cluster/storage.ts'
import { locationOf } from '../../src/engine/cluster/table.ts'
import { fieldsOfTable } from '../../src/engine/export/fields.ts'
import { readFileFacts } from '../../src/engine/ingest/file-facts.ts'
import { ingest } from '../../src/engine/ingest/ingest.ts'
import { LISTING_HEADERS } from '../../src/engine/ingest/ledger.ts'
import { parquetOf } from '../../src/engine/ingest/table.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { columnAt, readParquet, textForm } from '../../src/engine/query/sql.ts'
import { database, fileOf, newFolder, range } from '../engine/helpers.ts'

/** Runs the executors' code in this process, in place of Spark. Each task runs `tries` times, as a retried one does. */
export function executorsHere({ cores = 64, tries = 1, log = [], beforeRound = () => {} } = {}) {
  const host = { useThreads() {}, abandon() {} }
  return async (access) => ({
    cores: async () => cores,
    close: async () => {},
    async run(row, count) {
      const rest = row.split(',').slice(2).join(',')
      using storage = new Storage(access.buckets, access.secrets)
      const { task } = unpacked(await storage.read(`${unpacked(rest.slice(0, -1)).round}/order`))
      log.push([task, count])
      await beforeRound(task)
      const answers = []
      for (let number = count - 1; number >= 0; number--) {
        answers.push(await serveTask(rest + number, host))
        for (let again = 1; again < tries; again++) await serveTask(rest + number, host)
      }
      return answers
    },
  })
}

const HOME = newFolder()

/** Runs the command that Spark is given, each task in a shell of its own. As there, cancelling leaves them running. */
export function executorShells(env = {}) {
  const options = { env: { PATH: '/usr/bin:/bin', HOME, ...env }, cwd: '/' }
  async function runOne(row) {
    const running = promisify(execFile)('bash', ['-c', TASK_COMMAND], options)
    running.child.stdin.end(`${row}\n`)
    return (await running).stdout.trim()
  }
  return async () => ({
    cores: async () => 2,
    close: async () => {},
    run: (row, count, signal) =>
      Promise.race([
        Promise.all(range(count, (number) => runOne(row + number))),
        once(signal, 'abort').then(() => Promise.reject(signal.reason)),
      ]),
  })
}

export function accessOf(cluster = { url: 'spark://test@127.0.0.1:1', storage: newFolder() }, more = {}) {
  return { cluster, secrets: {}, buckets: [], objects: {}, claims: newFolder(), ...more }
}

const jobOf = (sources, options, more) => ({
  sources,
  options,
  folder: newFolder(),
  meter: new Meter(),
  countValues: true,
  ...more,
})

export async function readHere(sources, options = {}, more = {}) {
  const job = jobOf(sources, options, more)
  const { table, profiles } = await ingest(job)
  return { ...table, profiles, folder: job.folder }
}

export async function readThere(access, connect, sources, options = {}, more = {}) {
  const job = jobOf(sources, options, more)
  const { table, profiles } = await ingestOnCluster(job, access, connect)
  return { ...table, profiles, folder: job.folder }
}

/** Every value as text, in the table's order. */
export async function cellsOf(path, { columns }) {
  const texts = columns.map(({ type }, index) => textForm(columnAt(index), type))
  return database.rows(`SELECT ${texts} FROM ${readParquet(path, texts.length)}`)
}

/** Holds a cluster's table against the local one: all that is said of it, every value, and the listings. */
export async function expectSameTable(there, here, access = accessOf()) {
  const told = ({ layout, columns, rows, setAside, notices, sourceBytes }) => ({
    ...{ layout, rows, setAside, sourceBytes },
    // Values that differ in shape give examples only where one chunk holds both, on the desktop too.
    columns: columns.map((column) => (/differ in shape/.test(column.reason) ? column.type : column)),
    notices: notices.filter(({ isUpdate, message }) => !isUpdate && !message.startsWith('One executor')),
  })
  expect(told(there)).toEqual(told(here))
  expect(fieldsOfTable(there)).toEqual(fieldsOfTable(here))
  expect(await readFileFacts(there, '')).toEqual(await readFileFacts(here, ''))
  for (const [name, profile] of there.profiles ?? [])
    if (here.profiles.has(name)) expect(profile).toEqual(here.profiles.get(name))

  using storage = new Storage(access.buckets, access.secrets)
  for (const name of LISTING_HEADERS.keys())
    expect(String(await storage.read(join(there.folder, name)))).toBe(
      String(await storage.read(join(here.folder, name))),
    )
  const { parts } = there.onCluster
  const folder = locationOf(there.onCluster.folder)
  expect((await storage.list(folder)).sort()).toEqual(parts.map(({ name }) => name))
  const expected = await cellsOf(parquetOf(here), here)
  let start = 0
  for (const { name, rows } of parts) {
    const path = await storage.fetch(`${folder}/${name}`, newFolder())
    expect(fieldsOfTable({ ...here, inPlace: path })).toEqual(fieldsOfTable(here))
    const [found, wanted] = [await cellsOf(path, here), expected.slice(start, (start += rows))]
    if (JSON.stringify(found) !== JSON.stringify(wanted)) expect(found).toEqual(wanted)
  }
  expect(start).toBe(expected.length)
}

/** What runs have left in a storage, apart from kits. */
export const leftIn = (storage) =>
  readdirSync(storage)
    .filter((name) => name !== 'kits')
    .flatMap((name) => readdirSync(join(storage, name)).map((inner) => `${name}/${inner}`))

/** The ids of the engine's processes that run from a folder of kits. */
export const enginesOf = (kits) =>
  readdirSync('/proc').filter((id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, 'utf8').startsWith(kits)
    } catch {
      return false
    }
  })

/** Two small files that unpack to far more than a test has time to read. */
export function endlessSources() {
  const rows = gzipSync('1234,some text\n'.repeat(1 << 20))
  const content = Buffer.concat([gzipSync('a,b\n'), ...Array(1000).fill(rows)])
  return ['1', '2'].map((name) => ({ path: fileOf(content, `${name}.csv.gz`) }))
}
