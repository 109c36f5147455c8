import { fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { tableFromIPC } from 'apache-arrow'
import { expect, onTestFinished, vi } from 'vitest'
import { createService } from '../../src/engine/service.ts'
import { newFolder } from './helpers.ts'

/** The real engine, with each job in a real process. */
export function start(home = newFolder(), onJob = () => {}) {
  const children = []
  const spawnJob = (spec, onMessage) => {
    const child = fork(join(import.meta.dirname, 'job-process.ts'), {
      serialization: 'advanced',
      execArgv: [],
    })
    children.push(child.on('message', onMessage))
    child.send(spec)
    return {
      kill: () => child.kill('SIGKILL'),
      stop: () => child.send('stop', () => {}),
      exited: once(child, 'close').then(([status, signal]) => `it ended with ${signal ?? status}`),
    }
  }
  const typedIn = new Map()
  const heard = { datasets: [], stores: [], feeds: [] }
  const { api, close } = createService({
    home,
    spawnJob,
    vault: {
      canKeep: async () => false,
      get: async (name) => typedIn.get(name),
      set: async (name, value) => void typedIn.set(name, value || undefined),
    },
    events: {
      jobChanged: onJob,
      datasetsChanged: (datasets) => heard.datasets.push(datasets),
      storesChanged: (stores) => heard.stores.push(stores),
      feedsChanged: (feeds) => heard.feeds.push(feeds),
    },
  })
  const closeOnce = vi.fn(close).mockImplementationOnce(close).mockResolvedValue()
  onTestFinished(closeOnce)
  const ended = (job) =>
    vi.waitUntil(
      async () => (await api.jobs()).find(({ id, state }) => id === job.id && state !== 'running'),
      { timeout: 60_000 },
    )
  async function open(source, options?) {
    const { datasetId, job } = await api.open(source.path ? source : { path: source }, options)
    if (job) expect(await ended(job)).toMatchObject({ state: 'done' })
    return { job, view: { datasetId, filters: [], search: '', sort: [] } }
  }
  const rows = async (view, columns, offset = 0, limit = 10, more = {}) =>
    tableFromIPC(await api.rows({ view, columns, offset, limit, ...more }))
      .toArray()
      .map((row) => row.toArray())
  return { api, home, heard, children, ended, open, rows, close: closeOnce }
}
