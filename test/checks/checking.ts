import { expect } from 'vitest'
import { start } from '../engine/service.ts'

export const ALL = { offset: 0, limit: 100_000 }

/** Opens files as one dataset in the real engine. */
export async function checking(paths, options?, engine = start()) {
  const { api, ended, rows } = engine
  const [path, ...parts] = [paths].flat()
  const source = typeof path === 'string' ? { path, ...(parts.length > 0 && { parts }) } : path
  async function read(chosen?) {
    const { datasetId, job } = await api.open(source, chosen)
    if (job) expect(await ended(job)).toMatchObject({ state: 'done' })
    return datasetId
  }
  const id = await read(options)
  const dataset = async () => (await api.datasets()).find((other) => other.id === id)
  const view = { datasetId: id, filters: [], search: '', sort: [] }
  /** The values of a column in the rows behind a mark. */
  async function open(mark, column) {
    const selection = { report: 'checks', revision: (await dataset()).revision, mark, label: '' }
    const found = await rows({ ...view, selection }, [column], 0, ALL.limit)
    expect(await api.count({ ...view, selection })).toBe(found.length)
    return found.map(([, value]) => value)
  }
  return {
    ...engine,
    id,
    view,
    dataset,
    open,
    fix: ({ change }) => read(change),
    findings: async (name) => (await api.check(id, name)).findings,
    typeOf: async (name) => (await dataset()).columns.find((column) => column.name === name)?.type.kind,
  }
}

export const messages = (findings) => findings.map(({ message }) => message)
export const csv = (header, lines) => `${[header, ...lines].join('\n')}\n`
