import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, watch } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { connectPostgres } from '../../src/engine/databases/postgresql/connect.ts'
import { newFolder } from '../engine/helpers.ts'
import { startPostgres } from '../servers/databases.ts'
import { idsIn } from './importing.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const KILLS = 50
const home = newFolder()
const env = { ...process.env, SLUICE_HOME: home }
const sluice = (...args) => spawnSync(process.execPath, [BIN, 'import', ...args], { encoding: 'utf8', env })

let db, url
beforeAll(async () => {
  db = await startPostgres()
  url = db.server.url.replace('@', `:${encodeURIComponent(db.password)}@`)
}, 120_000)
afterAll(() => db.stop())

test('a large table is read by threads, and the password is stored nowhere', async () => {
  await db.query('CREATE TABLE big AS SELECT id, repeat(md5(id::text), 8) FROM generate_series(1, 150000) id')
  const out = newFolder()
  const run = sluice(url, '--table', 'public.big', '--split-by', 'id', '--readers', '2', '-o', out)
  expect(run).toMatchObject({ status: 0, stderr: 'Imported 150,000 rows.\n' })
  const ids = idsIn(out)
  expect([ids.length, ids.every((id, place) => id === place + 1)]).toEqual([150_000, true])
  const files = [home, out].flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  const stored = files
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name)))
  expect(Buffer.concat(stored).includes('w0rd')).toBe(false)
  expect(sluice(url, '--query', 'SELECT 1', '-o', out)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--force'),
  })
  expect(sluice(url, '-o', out).status).toBe(2)
}, 120_000)

test(`${KILLS} kills while the table grows leave every row exactly once`, async () => {
  await db.query('CREATE TABLE log (id serial PRIMARY KEY, at timestamp)')
  const writer = await connectPostgres(db.server, db.secrets)
  // Many rows tie, some have no check value, and the overlap moves on.
  const grow = () =>
    writer.query(`INSERT INTO log (at) SELECT CASE WHEN n > 1 THEN timestamp '2024-01-01'
      + (SELECT count(*) / 100 FROM log) * interval '1 hour' END FROM generate_series(1, 20) n`)
  const out = newFolder()
  const args = [url, '--table', 'log', '--check-column', 'at', '-o', out]
  await grow()
  expect(sluice(...args).status).toBe(0)

  let seed = 7
  const random = (below) => (seed = (seed * 48_271) % 0x7fffffff) % below
  for (let kills = 0; kills < KILLS;) {
    await grow()
    const child = spawn(process.execPath, [BIN, 'import', ...args], { env, stdio: 'ignore' })
    // Most of a run is its start. Counting changes to its files aims the kills at the moments that matter.
    let changesLeft = random(16)
    const watcher = watch(join(out, '.sluice'), () => changesLeft-- === 0 && child.kill('SIGKILL'))
    const [[status, signal]] = await Promise.all([once(child, 'close'), grow()])
    watcher.close()
    if (signal) kills++
    else expect(status).toBe(0)
  }
  expect(sluice(...args).status).toBe(0)
  const { rows } = await writer.query('SELECT id FROM log ORDER BY id').finally(() => writer.end())
  expect(idsIn(out)).toEqual(rows.map(({ id }) => Number(id)))
}, 600_000)
