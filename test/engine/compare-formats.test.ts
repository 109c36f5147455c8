import fs, { readdirSync, statSync } from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { OUTPUT_FORMATS } from '../../src/contract/recipe.ts'
import { SeekableFile } from '../../src/engine/bytes/seekable.ts'
import { Average } from '../../src/engine/compare/average.ts'
import { compareFormats } from '../../src/engine/compare/compare.ts'
import { readBack } from '../../src/engine/compare/read-back.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { fieldsOfTable } from '../../src/engine/export/fields.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { fromPlain } from '../../src/engine/vectors/plain-values.ts'
import { failureOf, newFolder, range, read } from './helpers.ts'

const ALL = Object.entries(OUTPUT_FORMATS).map(([format, { codecs }]) => ({ format, codec: codecs[0] }))
const compare = (table, request, folder = newFolder()) =>
  compareFormats(table, { choices: ALL, ...request }, folder, new Meter())

test.each([
  ['the price', 2],
  ['big', 1e19],
  ['n', -(2 ** 40)],
])('every format gives the average of %s', async (column, value) => {
  const table = await read(
    `name,none,the price,big,n\na,,1.5,20000000000000000000,${-(2 ** 41)}\nb,,NaN,0,0\nc,,2.5,,\nd,,,,\n`,
  )
  const folder = newFolder()
  const { results, average } = await compare(table, { column }, folder)
  expect(average).toEqual({ column, value })
  expect(results.map((result) => result.failure ?? result.average.value)).toEqual(ALL.map(() => value))
  expect(readdirSync(folder)).toEqual([])
})

test('only the first rows are used, and the size is the file’s', async () => {
  const table = await read(`n\n${range(20_000).join('\n')}\n`)
  const { rows, results } = await compare(table, { rows: 6000, choices: [{ format: 'csv', codec: 'none' }] })
  expect([rows, results]).toMatchObject([
    6000,
    [{ bytes: `n\n${range(6000).join('\n')}\n`.length, average: { value: 2999.5 } }],
  ])
})

test('a table without numbers has no average, and one cannot be asked of text', async () => {
  const table = await read('a,b\nx,y\n')
  expect(await compare(table, { choices: [ALL[0]] })).toMatchObject({
    average: null,
    results: [{ average: null }],
  })
  expect((await failureOf(compare(table, { column: 'a' }))).message).toContain('no numbers')
})

test('a format for which the disk has no room fails alone', async () => {
  const table = await read(`a_name_that_json_repeats\n${range(20_000, () => 1).join('\n')}\n`)
  const disk = vi.spyOn(fs, 'statfsSync').mockReturnValue({ bavail: 200_000, bsize: 1 })
  syncBuiltinESMExports()
  onTestFinished(() => {
    disk.mockRestore()
    syncBuiltinESMExports()
  })
  const { results } = await compare(table, { choices: [{ format: 'jsonl', codec: 'none' }, ALL[0]] })
  expect(results).toMatchObject([{ failure: { kind: 'disk' } }, { average: { value: 1 } }])
})

test.each(['parquet', 'orc', 'arrow'])('the average in %s reads little of the file', async (format) => {
  const table = await read(
    `text,n\n${range(20_000, (n) => `${crypto.randomUUID().repeat(4)},${n}`).join('\n')}\n`,
  )
  const output = { path: join(newFolder(), 'out'), format, codec: 'none' }
  await convert({ version: 1, sources: [], read: {}, output }, newFolder(), new Meter(), table)
  using reads = vi.spyOn(SeekableFile.prototype, 'read')
  const average = await readBack(format, output.path, fieldsOfTable(table), newFolder()).average(1)
  expect(average.value).toBe(9999.5)
  expect(reads.mock.calls.reduce((sum, [, length]) => sum + length, 0)).toBeLessThan(
    statSync(output.path).size / 5,
  )
})

test('averages disagree over a changed or a lost value', () => {
  const type = { kind: 'float', bits: 64 }
  function of(...values) {
    const average = new Average()
    average.add(type, fromPlain(type, values))
    return average
  }
  const others = [of(0.3, 0.2, 0.1, 0), of(0.1, 0.2, 0.30001, 0), of(0.1, 0.2, 0.3, null)]
  expect(others.map((other) => other.agreesWith(of(0.1, 0.2, 0.3, 0), type))).toEqual([true, false, false])
})
