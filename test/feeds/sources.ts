import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { newCollectSettings, newCollectSource, tokenNeed } from '../../src/contract/feeds/collect.ts'

export const TOKEN = 'synthetic-token-7Qx/+9-zebra'

/** A SQLite table of synthetic orders, and the settings that import its new rows. */
export function ordersIn(folder, count = 3) {
  const path = join(folder, 'shop.sqlite')
  function add(more) {
    const file = new Sqlite(path).exec(
      'CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, item TEXT)',
    )
    for (let index = 0; index < more; index++)
      file.prepare('INSERT INTO orders (item) VALUES (?)').run(`item ${index}`)
    file.close()
  }
  add(count)
  const settings = {
    kind: 'import',
    server: { url: `sqlite:${path}` },
    table: { name: 'orders' },
    incremental: { mode: 'append', checkColumn: 'id' },
    sink: { to: 'dataset' },
  }
  return { path, add, settings }
}

/** The settings of an HTTP collector on a free port of loopback. */
export async function listener(rollSeconds = 1) {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  const source = { ...newCollectSource('http'), port }
  const send = (event) =>
    fetch(`http://127.0.0.1:${port}/`, {
      method: 'POST',
      headers: { authorization: `Bearer ${TOKEN}`, connection: 'close' },
      body: `${JSON.stringify(event)}\n`,
    }).then(
      ({ ok }) => ok,
      () => false,
    )
  return { port, send, need: tokenNeed(source), settings: { ...newCollectSettings(), source, rollSeconds } }
}

/** The files under a folder that hold a text, as UTF-8, UTF-16 or base 64. */
export function filesHolding(folder, text) {
  const spellings = [text, Buffer.from(text, 'utf16le'), btoa(text)]
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => spellings.some((spelling) => readFileSync(path).includes(spelling)))
}
