import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { convert } from '../../src/engine/export/convert.ts'
import { resumption } from '../../src/engine/export/receipts.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { inlinePool } from '../../src/engine/threads/pool.ts'
import { ingest } from '../../src/engine/ingest/ingest.ts'
import { discard, keptReads, tidyKept } from '../../src/engine/workspace/kept.ts'
import { database, fileOf, newFolder, range } from '../engine/helpers.ts'
import { digest, ledger, namesBelow } from './ledgers.ts'

const ROWS = 28_000
const ledgers = range(6, (place) => ledger(ROWS, place, place))

function sourcesOf(texts = ledgers.map(({ text }) => text)) {
  const folder = newFolder()
  return texts.map((text, place) => {
    writeFileSync(join(folder, `${place}.csv`), text)
    return { path: join(folder, `${place}.csv`) }
  })
}

/** Fails once more than so many rows are read. */
const failingAfter = (rows) => ({
  restart() {},
  advance(_stage, _fraction, _bytes, more) {
    if ((rows -= more) < 0) throw new Error('Interrupted.')
  },
})

/** All that a read gives, and how many rows it took from the files. */
async function read(sources, more = {}) {
  const folder = newFolder()
  let rowsRead = 0
  const meter = {
    restart() {},
    advance: (stage, _f, _b, rows) => (rowsRead += stage === 'Reading' ? rows : 0),
  }
  // As for a category, each file is a lot.
  const job = { sources, options: {}, folder, meter, countValues: false, pool: inlinePool, donors: [] }
  const { table, kept } = await ingest({ ...job, ...more })
  discard(kept)
  const [[rows]] = await database.rows(
    `SELECT sum(hash(t, file_row_number))::VARCHAR FROM read_parquet('${folder}/data.parquet', file_row_number = true) t`,
  )
  const listings = readdirSync(folder)
    .filter((name) => /\.(csv|json)$/.test(name))
    .map((name) => [name, digest(readFileSync(join(folder, name)))])
  const result = {
    ...table,
    notices: table.notices.filter(({ isResumed }) => !isResumed),
    rows: [table.rows, rows],
    listings,
  }
  return { result, rowsRead, told: table.notices.find(({ isResumed }) => isResumed)?.message }
}

async function interrupted(sources, files, more = {}) {
  const keepIn = more.keepIn ?? newFolder()
  await expect(read(sources, { ...more, keepIn, meter: failingAfter(files * ROWS) })).rejects.toThrow(
    'Interrupted.',
  )
  return keepIn
}

describe('a read of many files', () => {
  const sources = sourcesOf()

  test('goes on from its finished files, twice, to the same table', async () => {
    const keepIn = await interrupted(sources, 2)
    await interrupted(sources, 2, { keepIn })
    expect(await read(sources, { keepIn })).toEqual({
      result: (await read(sources)).result,
      rowsRead: 2 * ROWS,
      told: 'Went on from an interrupted read: 4 finished files taken over, and 2 files read now.',
    })
    expect(namesBelow(keepIn)).toEqual(['resume', 'resume/reads'])
  })

  test('reads a changed file again, also one with its old size and time', async () => {
    const own = sourcesOf()
    const keepIn = await interrupted(own, 4)
    const { atime, mtime } = statSync(own[1].path)
    writeFileSync(own[1].path, ledger(ROWS, 9, 1).text)
    utimesSync(own[1].path, atime, mtime)
    expect(await read(own, { keepIn })).toMatchObject({
      result: (await read(own)).result,
      rowsRead: 3 * ROWS,
    })
  })

  test('widens what it took over, if a later file calls for that', async () => {
    const own = sourcesOf()
    appendFileSync(own[5].path, '1.5,3,late,a fraction\n')
    const resumed = await read(own, { keepIn: await interrupted(own, 4) })
    expect(resumed).toMatchObject({ result: (await read(own)).result, rowsRead: 2 * ROWS + 1 })
    expect(resumed.result.columns[0].type.kind).not.toBe('integer')
  })

  test('takes nothing that was read with other options, or that a torn journal tells of', async () => {
    const keepIn = await interrupted(sources, 3)
    const options = { columns: { part: { readAs: 'text' } } }
    expect(await read(sources, { keepIn, options })).toMatchObject({ rowsRead: 6 * ROWS, told: undefined })
    const journal = join(keptReads(keepIn)[0], 'journal')
    truncateSync(journal, statSync(journal).size - 1)
    expect((await read(sources, { keepIn })).rowsRead).toBe(4 * ROWS)
  })

  test('of a format with types takes over the files that it had decoded', async () => {
    const first = join(newFolder(), '0.avro')
    const output = { path: first, format: 'avro', codec: 'none' }
    await convert({ version: 1, sources: [sources[0]], read: {}, output }, newFolder(), new Meter())
    const copies = sourcesOf(range(8, () => readFileSync(first)))
    const [keepIn, good] = [newFolder(), readFileSync(first)]
    writeFileSync(copies[7].path, good.subarray(0, -100))
    await expect(read(copies, { keepIn })).rejects.toThrow('7.csv')
    writeFileSync(copies[7].path, good)
    expect(await read(copies, { keepIn })).toMatchObject({
      result: (await read(copies)).result,
      rowsRead: ROWS,
      told: expect.stringContaining('7 finished files'),
    })
  })
})

test('the five latest reads are kept, for a week', () => {
  const home = newFolder()
  const keep = (name, days) => {
    const folder = join(home, 'resume', 'reads', name)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'journal'), '')
    const at = Date.now() / 1000 - days * 86_400
    utimesSync(join(folder, 'journal'), at, at)
  }
  const left = () => (tidyKept(home), readdirSync(join(home, 'resume', 'reads')))
  keep('old', 7.1)
  keep('6', 6.9)
  expect(left()).toEqual(['6'])
  for (const days of range(5)) keep(String(days), days)
  expect(left()).toEqual(['0', '1', '2', '3', '4'])
})

test('a batch takes over an output only while it, its listing, its input and the settings are as they were', async () => {
  const [home, path] = [newFolder(), fileOf(ledger(5, 1).text)]
  const output = { path: join(newFolder(), 'out.csv'), format: 'csv', codec: 'none' }
  const recipe = { version: 1, sources: [{ path }], read: {}, output }
  const standing = async (asked = recipe) => {
    const { done, replace } = await resumption(home, asked)
    return done ? 'done' : replace ? 'to be replaced' : 'not its own'
  }
  async function write() {
    const { receipt, replace } = await resumption(home, recipe)
    await convert(
      { ...recipe, output: { ...output, replace } },
      newFolder(),
      new Meter(),
      undefined,
      undefined,
      { receipt },
    )
    expect(await standing()).toBe('done')
  }
  await write()
  expect(await standing({ ...recipe, read: { delimiter: ';' } })).toBe('not its own')
  rmSync(`${output.path}.rejects.csv`)
  expect(await standing()).toBe('to be replaced')
  await write()
  writeFileSync(path, ledger(5, 3).text)
  expect(await standing()).toBe('to be replaced')
  await write()
  appendFileSync(output.path, 'an edit\n')
  expect(await standing()).toBe('not its own')
})
