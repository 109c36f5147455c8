import { globSync, mkdirSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { newCollectSettings, newCollectSource, tokenNeed } from '../../src/contract/feeds/collect.ts'
import { Channel } from '../../src/engine/collect/channel.ts'
import { collectKind } from '../../src/engine/collect/kind.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { database, newFolder } from '../engine/helpers.ts'

export const TOKEN = 'synthetic-token'
export const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 20 })

export const settingsOf = (source, more = {}) =>
  collectKind.schema.parse({
    ...newCollectSettings(),
    source: {
      ...newCollectSource(source.from),
      ...(source.from === 'folder' && { settleSeconds: 0 }),
      ...source,
    },
    ...more,
  })

/** Each part's rows as DuckDB reads them, in the parts' order. */
export async function partsIn(folder) {
  const paths = globSync('*/*.parquet', { cwd: folder }).sort()
  const read = (path) =>
    `SELECT to_json(t)::VARCHAR FROM read_parquet('${join(folder, path)}', hive_partitioning = false) t`
  return Promise.all(
    paths.map(async (path) => (await database.rows(read(path))).map(([row]) => JSON.parse(row))),
  )
}

export function collector(source, more = {}, secrets = {}) {
  const home = newFolder()
  const [stateFolder, datasetFolder] = [join(home, 'state'), join(home, 'data')]
  mkdirSync(datasetFolder)
  const settings = settingsOf(source, more)
  const said = []
  const context = (once, signal = new AbortController().signal) => ({
    ...{ home, stateFolder, datasetFolder, once, signal, meter: new Meter() },
    scratch: mkdtempSync(join(home, 'scratch-')),
    secrets: { ...secrets, ...(source.from === 'http' && { [tokenNeed(settings.source).name]: TOKEN }) },
    report: (_, notice) => notice && said.push(notice.message),
  })
  return {
    settings,
    said,
    context,
    hears: (words) => until(() => said.some((message) => message.includes(words))),
    once: () => collectKind.run(settings, context(true)),
    start() {
      const stop = new AbortController()
      const running = collectKind.run(settings, context(false, stop.signal))
      const end = () => (stop.abort(), running)
      onTestFinished(end)
      return end
    },
    channel(work = (channel) => channel.state()) {
      using channel = new Channel(stateFolder)
      return work(channel)
    },
    parts: () => partsIn(datasetFolder),
    rows: async () => (await partsIn(datasetFolder)).flat(),
  }
}

export const post = (port, body, headers = {}) =>
  fetch(`http://127.0.0.1:${port}/`, {
    method: 'POST',
    body,
    headers: { authorization: `Bearer ${TOKEN}`, ...headers },
  })
