import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { inspectFile, summaryOf } from '../../src/engine/inspect/inspection.ts'
import { failureOf, fileOf, newFolder, pyarrow, readSources } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { writeFeed } from './files.ts'

const inspect = (path) => inspectFile({ path }, newFolder())

/** Each part is the sum of its children, and all are the file. */
function expectWhole(parts, bytes) {
  expect(parts.reduce((sum, part) => sum + part.bytes, 0)).toBe(bytes)
  for (const part of parts) expect(part.bytes, part.name).toBeGreaterThanOrEqual(0)
  for (const part of parts.filter(({ children }) => children.length > 0))
    expectWhole(part.children, part.bytes)
}

const FIGURES = `
def chunk(c):
    s = c.statistics
    bounded = s is not None and s.has_min_max and isinstance(s.min_raw, int) and s.logical_type.type in ('NONE', 'INT')
    return {'bytes': c.total_compressed_size, 'unpackedBytes': c.total_uncompressed_size, 'encodings': list(c.encodings),
        **({'nulls': s.null_count} if s is not None and s.has_null_count else {}),
        **({'min': str(s.min).lower(), 'max': str(s.max).lower()} if bounded else {})}
def figures(path):
    try: m = pq.read_metadata(path)
    except OSError: return None
    groups = [m.row_group(g) for g in range(m.num_row_groups)]
    return {'groups': [{'rows': g.num_rows, 'chunks': [chunk(g.column(c)) for c in range(g.num_columns)]} for g in groups],
        'writer': m.created_by or None, 'footer': m.serialized_size + 8}
print(json.dumps([figures(path) for path in sys.argv[1:]]))`

async function expectFiguresOfPyarrow(paths) {
  const expected = pyarrow(FIGURES, ...paths)
  expect(expected.filter(Boolean).length).toBeGreaterThan(0.9 * paths.length)
  for (const [index, path] of paths.entries()) {
    const { anatomy } = await inspect(path)
    const found = { ...anatomy, footer: new Map(anatomy.overhead).get('Footer') }
    if (expected[index]) expect(found, path).toMatchObject(expected[index])
  }
}

test('gives the figures that pyarrow gives, and parts that add up to the file', async () => {
  const path = writeFeed(newFolder(), 'parquet')
  await expectFiguresOfPyarrow([path])
  const summary = summaryOf(await inspect(path))
  expectWhole(summary.parts, statSync(path).size)
  expect(summary).toMatchObject({ rows: 4000, groupCount: 40, codecs: ['zstd'] })
  expect(summary.metadata[0]).toEqual(['origin', 'synthetic'])
  expect(summary.parts.map(({ name }) => name)).toEqual([
    ...['id', 'day', 'city', 'price', 'score', 'buyer'],
    ...['Header', 'Page indexes', 'Footer'],
  ])
  expect(summary.parts[5].children.map(({ name, children }) => [name, children.length])).toEqual([
    ['name', 0],
    ['tags', 1],
  ])
  expect(summary.columns.slice(0, 4)).toMatchObject([
    { min: '0', max: '3999', nulls: 0 },
    { min: '2024-01-01', max: '2024-02-09' },
    { min: 'Lima', max: 'Zürich', nulls: 1000 },
    { min: '0.00', max: '39.99' },
  ])
})

test('spells every bound as the grid spells the value, with all its digits', async () => {
  const path = join(newFolder(), 'bounds.parquet')
  pyarrow(
    `import pyarrow as pa, decimal
D = decimal.Decimal
pq.write_table(pa.table([
    pa.array([0, 2**64 - 1], pa.uint64()), pa.array([-2**63, 2**63 - 1]), pa.array([7, 2**32 - 1], pa.uint32()),
    pa.array([D('-0.01'), D('1234567890123456.78')], pa.decimal128(18, 2)),
    pa.array([D('-1234567890123456789012345678.0123456789'), D(0)], pa.decimal128(38, 10)),
    pa.array([-1, 1700000000123456789], pa.timestamp('ns')), pa.array([-1, 1700000000123], pa.timestamp('ms', 'Europe/Oslo')),
    pa.array([-800000, 3000000], pa.date32()), pa.array([1, 86399999], pa.time32('ms')), pa.array([1, 5 * 10**12], pa.time64('ns')),
    pa.array([1.1, float('inf')], pa.float32()), pa.array([-2.0, 0.1]), pa.array([False, True]),
    pa.array(['', 'żółć']), pa.array([b'a\\\\"', b'\\xff\\x00']),
], names=list('abcdefghijklmno')), sys.argv[1], store_decimal_as_integer=True)`,
    path,
  )
  const { columns } = summaryOf(await inspect(path))
  const { cells } = await readSources([{ path }])
  expect([columns.map(({ min }) => min), columns.map(({ max }) => max)]).toEqual(cells)
})

test.each(['orc', 'avro', 'arrow'])(
  'accounts for every byte of %s, also when it is packed',
  async (format) => {
    const path = writeFeed(newFolder(), format)
    const summary = summaryOf(await inspect(path))
    expect(summary).toMatchObject({ format, rows: 4000, packing: [] })
    expect(summary.groupCount).toBeGreaterThan(1)
    expectWhole(summary.parts, statSync(path).size)
    const folder = newFolder()
    const packed = await inspectFile({ path: fileOf(gzipSync(readFileSync(path)), 'feed.gz') }, folder)
    expect(summaryOf(packed)).toEqual({ ...summary, packing: ['gzip'] })
    expect(readdirSync(folder)).toEqual([])
  },
)

test('refuses text, and a member that says it is over the limit', async () => {
  expect(await failureOf(inspect(fileOf('a,b\n1,2\n', 'plain.csv')))).toMatchObject({
    kind: 'unsupported',
    message: 'plain.csv is not Parquet, ORC, Avro, SequenceFile or Arrow.',
  })
  const path = join(newFolder(), 'large.tar')
  pyarrow(
    `import tarfile
member = tarfile.TarInfo('large.parquet')
member.size = 3 * 10**9
with open(sys.argv[1], 'wb') as out:
    out.write(member.tobuf() + b'PAR1')
    out.truncate(member.size + 2048)`,
    path,
  )
  const failure = await failureOf(inspectFile({ path, member: 'large.parquet' }, newFolder()))
  expect(failure).toMatchObject({
    kind: 'limit',
    message: expect.stringMatching(/more than the 2(\.0+)? GB/),
  })
})

test('names the footer of a file that is damaged there, or else still describes it', async () => {
  const path = join(newFolder(), 'small.parquet')
  pyarrow(
    `import pyarrow as pa\npq.write_table(pa.table({'a': [1, 2], 'b': [['x'], None]}), sys.argv[1], store_schema=False)`,
    path,
  )
  const bytes = readFileSync(path)
  const footer = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8)
  const change = fc.tuple(fc.integer({ min: footer, max: bytes.length - 1 }), fc.nat(255))
  let refused = 0
  await fc.assert(
    fc.asyncProperty(change, async ([at, byte]) => {
      writeFileSync(path, bytes.with(at, byte))
      await inspect(path).then(summaryOf, (error) => {
        expect(error.failure).toMatchObject({
          kind: 'damaged',
          message: expect.stringMatching(/^small.parquet is damaged/),
        })
        refused++
      })
    }),
    { seed: 5, numRuns: 300 },
  )
  expect(refused).toBeGreaterThan(50)
})

test('answers from a thread, by the page, and reads a changed file again', async () => {
  const { api } = start()
  const file = { path: writeFeed(newFolder(), 'parquet') }
  expect((await api.anatomy(file)).groupCount).toBe(40)
  expect(await api.anatomyGroups(file, [0], { offset: 38, limit: 5 })).toMatchObject([
    { number: 39, rows: 100, chunks: [{ min: '3800', max: '3899' }] },
    { number: 40, rows: 100, chunks: [{ min: '3900', max: '3999' }] },
  ])
  writeFileSync(file.path, readFileSync(file.path).subarray(0, 5000))
  expect((await failureOf(api.anatomy(file))).message).toBe(
    'feed.parquet is damaged at its end: it is cut short.',
  )
})

const realFiles = (format, pattern) =>
  readdirSync(sharedData(format), { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => sharedData(format, name))

test.skipIf(noSharedData)('describes every real file, and Parquet as pyarrow does', async () => {
  const parquet = realFiles('parquet', /\.parquet$/)
  const others = [
    realFiles('orc', /\.orc$/),
    realFiles('avro', /\.avro$/),
    realFiles('sequencefile', /\.seq/),
  ]
  for (const path of [parquet, ...others].flat()) {
    const { parts, bytes } = summaryOf(await inspect(path))
    expect(bytes).toBe(statSync(path).size)
    expect(() => expectWhole(parts, bytes), path).not.toThrow()
  }
  await expectFiguresOfPyarrow(parquet)
})
