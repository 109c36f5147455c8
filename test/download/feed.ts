import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { hash } from 'node:crypto'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { afterAll } from 'vitest'
import { downloadKind } from '../../src/engine/download/kind.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'

const root = mkdtempSync(join(tmpdir(), 'sluice-download-'))
afterAll(() => rmSync(root, { recursive: true, force: true }))

/** Stands for a file in comparisons, so that a failure does not print megabytes. */
export const digest = (body) => `${body.length} ${hash('sha256', body)}`
export const digests = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, body]) => [name, digest(body)]))
export const messagesOf = ({ notices }) => notices.map(({ message }) => message).join('\n')

/** A feed with a workspace and a folder of its own. `source` may be just the lines of a list. */
export function feedOf(source, more = {}) {
  const base = mkdtempSync(join(root, 'feed-'))
  const [home, folder] = [join(base, 'home'), more.folder ?? join(base, 'store')]
  const settings = {
    kind: 'download',
    source: Array.isArray(source) ? { from: 'list', urls: source } : source,
    folder,
    ...more,
  }
  const context = { home, secrets: {}, stateFolder: join(base, 'state'), meter: new Meter(), report() {} }
  const call = (task, change, own) =>
    downloadKind[task](downloadKind.schema.parse({ ...settings, ...change }), {
      ...context,
      signal: new AbortController().signal,
      ...own,
    })
  const paths = () =>
    (existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [])
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
  return {
    base,
    home,
    folder,
    settings,
    run: (change?, own?) => call('run', change, own),
    test: (change?) => call('test', change),
    preview: (change?) => call('preview', change),
    /** Runs until it has received that many bytes, and then asks for a stop. */
    stopAfter(bytes, stop = new AbortController()) {
      return call(
        'run',
        {},
        { signal: stop.signal, report: (counts) => counts.bytes >= bytes && stop.abort() },
      )
    },
    /** Those that a person would see. */
    files: () =>
      Object.fromEntries(
        paths()
          .filter((path) => !path.startsWith('.'))
          .map((path) => [path, digest(readFileSync(join(folder, path)))]),
      ),
    /** The sizes of the unfinished files. */
    parts: () =>
      paths()
        .filter((path) => path.endsWith('.part'))
        .map((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0),
  }
}
