import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { toFailure } from '../../src/contract/errors.ts'
import { filteredColumns } from '../../src/engine/inspect/dataset.ts'
import { inspectFile } from '../../src/engine/inspect/inspection.ts'
import { skippingOf } from '../../src/engine/inspect/skipping.ts'
import { Relation } from '../../src/engine/query/relation.ts'
import { ROW } from '../../src/engine/query/sql.ts'
import { database, newFolder, pyarrow, readSources } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { writeFeed } from './files.ts'

async function open(path) {
  const table = { ...(await readSources([{ path }])), source: { path }, options: {} }
  const { anatomy } = await inspectFile({ path }, newFolder())
  const relation = new Relation(table)
  // Read whole, so that DuckDB's own use of the statistics hides no row.
  const rows = `rows_${crypto.randomUUID().replaceAll('-', '')}`
  await database.rows(`CREATE TABLE ${rows} AS SELECT *, ${ROW} AS position FROM ${relation.from}`)
  let end = 0
  const ends = anatomy.groups.map(({ rows }) => (end += rows))
  return {
    table,
    anatomy,
    skipping: (filters) => skippingOf(anatomy, filteredColumns(table, filters)),
    async groupsWithMatches(filters) {
      const matches = await database.rows(
        `SELECT position FROM (SELECT position, ${relation.where({ filters, search: '' })} AS passes FROM ${rows} OFFSET 0) WHERE passes`,
      )
      return new Set(matches.map(([position]) => ends.findIndex((last) => position < last)))
    },
  }
}

/** Values of the column, and spellings just beside them. */
function anyFilter({ names, column }) {
  const near = [
    (text) => text,
    (text) => text,
    (text) => text.slice(0, -1),
    (text) => `${text}0000001`,
    (text) => `${text}.5`,
    (text) => `${text}.9999996`,
    (text) => `${text}e0`,
    (text) => `${text} 12:00`,
    (text) => text.replace('+00', '-02:30'),
    (text) => text.toUpperCase(),
    (text) => `-${text}`,
    (text) => `${text}\u{10000}`,
  ]
  return fc.oneof(
    ...names.map((name) => {
      const values = [...new Set(column(name))].filter((text) => text !== null).slice(0, 500)
      const value = fc
        .tuple(fc.constantFrom('0', ...values), fc.constantFrom(...near))
        .map(([text, change]) => change(text).toWellFormed())
      const filter = fc.oneof(
        {
          weight: 8,
          arbitrary: fc.record({ op: fc.constantFrom('=', '!=', '<', '<=', '>', '>=', 'contains'), value }),
        },
        fc.record({ op: fc.constantFrom('missing', 'present') }),
        fc.record({ op: fc.constant('between'), from: value, to: value, closed: fc.boolean() }),
      )
      return fc.array(
        filter.map((own) => ({ ...own, column: name })),
        { minLength: 1, maxLength: 2 },
      )
    }),
  )
}

/** Gives how many groups their bounds ruled out, by column. */
async function expectSound(path, numRuns, examples = []) {
  const { table, anatomy, skipping, groupsWithMatches } = await open(path)
  const skipped = Object.fromEntries(table.names.map((name) => [name, 0]))
  await fc.assert(
    fc.asyncProperty(anyFilter(table), async (filters) => {
      const { ruledOutBy, skipped: amount, filtered } = skipping(filters)
      if (amount.groups === 0) return
      // A value that the query refuses matches nothing.
      const matching = await Promise.try(groupsWithMatches, filters).catch((error) =>
        toFailure(error).kind === 'usage' ? [] : Promise.reject(error),
      )
      expect(
        [...matching].filter((group) => ruledOutBy[group] >= 0),
        path,
      ).toEqual([])
      const isBounded = (group) => anatomy.groups[group].chunks[filtered[0].column].min !== null
      if (filters.every((filter) => 'value' in filter))
        skipped[filters[0].column] += ruledOutBy.filter((by, group) => by >= 0 && isBounded(group)).length
    }),
    { seed: 11, numRuns, examples: examples.map((filter) => [[filter]]) },
  )
  return skipped
}

const HARD_VALUES = `import decimal, random, pyarrow as pa, pyarrow.orc as orc
decimal.getcontext().prec = 80
D, nan, inf = decimal.Decimal, float('nan'), float('inf')
path, format = sys.argv[1:]
pools = {
    'long': (pa.int64(), [-2**63, -2**53 - 1, -1, 0, 12, 13, 2**53, 2**53 + 1, 2**63 - 2, 2**63 - 1]),
    'short': (pa.decimal128(9, 2), [D('-1.01'), D(-1), D(0), D('0.01'), D('1.27'), D('1.28'), D('9999999.99')]),
    'wide': (pa.decimal128(38, 10), [D(-10**27), D('-0.0000000001'), D(0), D(10**27), D(10**27) + D('0.0000000001')]),
    'double': (pa.float64(), [-inf, -1.5, -0.0, 0.0, 0.1, 1e22, inf, nan]),
    'single': (pa.float32(), [-1.1, 0.0, 0.1, 1.1, 16777216.0, 16777218.0, nan]),
    'text': (pa.string(), ['', 'A', 'a', 'a' * 5000, 'a' * 5000 + 'b', 'z', 'é', '\\uff5e', '\\ufffd', '\\U00010000', 'é' * 700]),
    'bytes': (pa.binary(), [b'', b'\\x00', b'a', b'\\x7f', b'\\x80', b'\\xff\\xff']),
    'flag': (pa.bool_(), [False, True]),
    'day': (pa.date32(), [-800000, -1, 0, 1, 19782, 3000000]),
    'nanos': (pa.timestamp('ns'), [-10**9 - 1, 0, 1, 999, 1000, 10**18, 10**18 + 1]),
    'micros': (pa.timestamp('us', 'UTC'), [-10**12, 0, 1, 10**6, 9000 * 10**6, 10**15]),
}
if format == 'parquet': pools |= {
    'unsigned': (pa.uint64(), [0, 1, 2**63 - 1, 2**63, 2**64 - 1]),
    'huge': (pa.decimal256(50, 0), [D(-5), D(9), D(10**45)]),
    'millis': (pa.timestamp('ms'), [-1, 0, 1, 1000, 10**12]),
    'clock': (pa.time64('us'), [0, 1, 10**6, 43200 * 10**6, 86399999999]),
}
random.seed(3)
def group(pool):
    at = random.randrange(len(pool))
    return random.choices(random.choice([pool[at:at + 1], pool[at:at + 2], pool[at:at + 2] + [None], pool + [None], [None]]), k=4)
table = pa.table({name: pa.array([value for _ in range(40) for value in group(pool)], type) for name, (type, pool) in pools.items()})
if format == 'orc': orc.write_table(table, path, stripe_size=1, batch_size=4)
else: pq.write_table(table, path, row_group_size=4)`

test.each(['parquet', 'orc'])(
  'never skips a matching row of %s, and does skip by every type that has bounds',
  async (format) => {
    const path = join(newFolder(), `hard.${format}`)
    pyarrow(HARD_VALUES, path, format)
    const skipped = await expectSound(path, 1000, [
      { column: 'micros', op: '>=', value: '1970-01-01 00:00:01.0000001' },
      ...(format === 'parquet' ? [{ column: 'huge', op: '=', value: '9' }] : []),
    ])
    expect(Object.keys(skipped).filter((name) => skipped[name] === 0)).toEqual(
      format === 'parquet' ? ['huge'] : ['bytes'],
    )
  },
)

test.skipIf(noSharedData)('never skips a matching row of the real files', async () => {
  const paths = ['parquet', 'orc'].flatMap((format) =>
    readdirSync(sharedData(format))
      .filter((name) =>
        /decimal|nan|truncated|null|Timestamp|Statistics|split|sort|test1|alltypes_tiny_pages\./.test(name),
      )
      .map((name) => sharedData(format, name)),
  )
  let skipped = 0
  for (const path of paths) for (const count of Object.values(await expectSound(path, 60))) skipped += count
  expect(skipped).toBeGreaterThan(50)
})

test('skips what pyarrow skips, and counts its rows and bytes', async () => {
  const path = writeFeed(newFolder(), 'parquet')
  const { all, skipped, ruledOutBy, filtered } = (await open(path)).skipping([
    { column: 'day', op: '>=', value: '2024-01-31' },
    { column: 'id', op: '<', value: '3501' },
  ])
  const expected = pyarrow(
    `import datetime, pyarrow.dataset as ds
[file] = ds.dataset(sys.argv[1]).get_fragments()
wanted = (ds.field('day') >= datetime.date(2024, 1, 31)) & (ds.field('id') < 3501)
groups = [part.row_groups[0] for part in file.split_by_row_group(wanted)]
print(json.dumps({'read': [g.id for g in groups], 'rows': sum(g.num_rows for g in groups),
    'bytes': sum(g.metadata.column(c).total_compressed_size for g in groups for c in range(g.metadata.num_columns))}))`,
    path,
  )
  const read = ruledOutBy.flatMap((by, group) => (by < 0 ? group : []))
  expect({ read, rows: all.rows - skipped.rows, bytes: all.bytes - skipped.bytes }).toEqual(expected)
  expect(filtered.map(({ groups }) => groups)).toEqual([30, 4])
})

test('does not trust legacy bounds of text and unsigned numbers, which were compared as signed', async () => {
  const path = join(newFolder(), 'legacy.parquet')
  pyarrow(
    `import pyarrow as pa
pq.write_table(pa.table({'text': ['a', 'é'], 'unsigned': pa.array([1, 2**31], pa.uint32())}), sys.argv[1], use_dictionary=False, store_schema=False)`,
    path,
  )
  // Fields 5 and 6 become 1 and 2, in the order of signed bytes: the count of nulls, 3, now follows them.
  const [oldText, oldNumber] = ['\x18\x01a\x18\x02\xc3\xa9', '\x18\x04\x01\0\0\0\x18\x04\0\0\0\x80']
  const legacy = readFileSync(path, 'latin1')
    .replaceAll('\x36\0\x28\x02\xc3\xa9\x18\x01a\x11\x11', `${oldText}\x16\0\x41\x11`)
    .replaceAll('\x36\0\x28\x04\0\0\0\x80\x18\x04\x01\0\0\0\x11\x11', `${oldNumber}\x16\0\x41\x11`)
  expect([legacy.includes(oldText), legacy.includes(oldNumber)]).toEqual([true, true])
  writeFileSync(path, legacy, 'latin1')
  const { anatomy } = await inspectFile({ path }, newFolder())
  expect(anatomy.groups[0].chunks).toMatchObject([
    { min: null, max: null, nulls: 0 },
    { min: null, max: null, nulls: 0 },
  ])
})

test('follows a renamed column, and says why a retyped, nested or floating one skips nothing', async () => {
  const { api, open } = start()
  const file = { path: writeFeed(newFolder(), 'parquet') }
  const { view } = await open(file.path)
  const judge = async (filter) => (await api.skipping(file, { ...view, filters: [filter] })).filtered[0]
  await api.renameColumn(view.datasetId, 'id', 'number')
  await api.renameColumn(view.datasetId, 'price', 'id')
  expect(await judge({ column: 'number', op: '<', value: '100' })).toEqual({
    name: 'number',
    column: 0,
    groups: 39,
    limits: [],
  })
  expect(await judge({ column: 'id', op: '<', value: '100' })).toMatchObject({ column: 3, groups: 0 })
  expect(await judge({ column: 'score', op: '<', value: '1' })).toMatchObject({ groups: 39 })
  const limited = (words) => ({ groups: 0, limits: [expect.stringContaining(words)] })
  expect(await judge({ column: 'score', op: '>', value: '570' })).toMatchObject(
    limited('Otherwise 39 row groups more'),
  )
  expect(await judge({ column: 'buyer', op: 'missing' })).toMatchObject(limited('nested'))
  await open(file.path, { columns: { id: { readAs: 'text' }, city: { missing: ['Oslo'] } } })
  const [{ columns }] = await api.datasets()
  expect(await judge({ column: columns[0].name, op: '<', value: '100' })).toMatchObject(
    limited('changed on reading'),
  )
  expect(await judge({ column: 'city', op: '=', value: 'A' })).toMatchObject(limited('changed on reading'))
})
