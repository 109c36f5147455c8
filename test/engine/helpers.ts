import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect } from 'vitest'
import { typeLabel } from '../../src/contract/columns.ts'
import { ingest } from '../../src/engine/ingest/ingest.ts'
import { parquetOf } from '../../src/engine/ingest/table.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { Database } from '../../src/engine/query/database.ts'
import { columnAt, readParquet, textForm } from '../../src/engine/query/sql.ts'
import { python } from '../python.ts'

const root = mkdtempSync(join(tmpdir(), 'sluice-test-'))
export const database = await Database.open(join(root, 'spill'), 1000)
afterAll(() => rmSync(root, { recursive: true, force: true }))

let counter = 0

export function newFolder() {
  const folder = join(root, String(counter++))
  mkdirSync(folder)
  return folder
}

export function fileOf(content, name = 'input.txt') {
  const path = join(newFolder(), name)
  writeFileSync(path, content)
  return path
}

/** Ingests sources, and has DuckDB read the Parquet back as text. */
export async function readSources(sources, options = {}, tuning = {}) {
  const folder = newFolder()
  const { table, profiles } = await ingest({
    sources,
    options,
    folder,
    meter: new Meter(),
    countValues: true,
    ...tuning,
  })
  const stored = { ...table, folder }
  const texts = table.columns.map(({ type }, index) => textForm(columnAt(index), type))
  const cells = await database.rows(`SELECT ${texts} FROM ${readParquet(parquetOf(stored), texts.length)}`)
  const names = table.columns.map(({ name }) => name)
  return {
    ...stored,
    profiles,
    cells,
    names,
    path: parquetOf(stored),
    types: table.columns.map(({ type }) => typeLabel(type)),
    column: (name) => cells.map((row) => row[names.indexOf(name)]),
  }
}

export const read = (content, options?, tuning?) => readSources([{ path: fileOf(content) }], options, tuning)

/** The options of the first choice with that label that a table's notices offer. */
export function choice({ notices }, label) {
  const offered = notices.flatMap(({ choices = [] }) => choices)
  expect(offered.map((one) => one.label)).toContain(label)
  return offered.find((one) => one.label === label).change
}

export const messagesOf = ({ notices }, level?) =>
  notices.filter((notice) => !level || notice.level === level).map(({ message }) => message)

export async function failureOf(promise) {
  return promise.then(
    () => Promise.reject(new Error('It should have failed.')),
    (error) => error.failure ?? Promise.reject(error),
  )
}

/** Runs Python with pyarrow, and parses the JSON that it prints. */
export const pyarrow = (code, ...args) => python(`import pyarrow.parquet as pq\n${code}`, ...args)

export const range = (length, item = (index) => index) => Array.from({ length }, (_, index) => item(index))
