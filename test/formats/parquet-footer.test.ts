import * as fc from 'fast-check'
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js'
import { expect, test } from 'vitest'
import { I32, ThriftWriter } from '../../src/engine/formats/parquet/thrift.ts'
import { inlinePool } from '../../src/engine/threads/pool.ts'
import { pyarrow, range, read } from '../engine/helpers.ts'

test('another reader of Thrift finds the fields that were written', async () => {
  const numbers = fc.array(fc.integer(), { maxLength: 40, size: 'max' })
  const long = fc.integer({ min: 0, max: 2 ** 51 })
  await fc.assert(
    fc.property(numbers, long, fc.string({ unit: 'grapheme' }), fc.boolean(), (list, size, text, flag) => {
      const thrift = new ThriftWriter(Buffer.alloc(4))
      thrift.open()
      thrift.list(1, I32, list.length)
      for (const item of list) thrift.integer(item)
      thrift.i32(2, undefined)
      thrift.open(16)
      thrift.i64(3, size)
      thrift.binary(4, text)
      thrift.close()
      thrift.boolean(17, flag)
      thrift.close()
      const reader = { view: thrift.view, offset: 0 }
      expect(deserializeTCompactProtocol(reader)).toEqual({
        field_1: list,
        field_16: { field_3: BigInt(size), field_4: new TextEncoder().encode(text) },
        field_17: flag,
      })
      expect(reader.offset).toBe(thrift.length)
    }),
    { seed: 3 },
  )
})

test('each of many row groups states its own bounds and gaps, also for a column that comes late', async () => {
  const records = range(400, (n) => ({ n, name: `name ${1000 + n}`, ...(n >= 300 && { late: n / 4 }) }))
  const text = records.map((record) => JSON.stringify(record)).join('\n')
  const { path } = await read(text, {}, { pool: inlinePool, chunkBytes: 500 })
  const groups = pyarrow(
    `footer = pq.read_metadata(sys.argv[1])
groups = [footer.row_group(n) for n in range(footer.num_row_groups)]
print(json.dumps([[group.num_rows, [[s.min, s.max, s.null_count] for s in (group.column(n).statistics for n in range(3))]] for group in groups]))`,
    path,
  )
  expect(groups.length).toBeGreaterThan(15)
  for (const [count, stated] of groups) {
    const own = records.splice(0, count)
    const columns = ['n', 'name', 'late'].map((key) => own.flatMap((record) => record[key] ?? []))
    expect(stated).toEqual(
      columns.map((values) => [values[0] ?? null, values.at(-1) ?? null, count - values.length]),
    )
  }
  expect(records).toEqual([])
})
