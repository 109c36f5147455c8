import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { arrow } from '../../src/engine/formats/arrow/index.ts'
import { failureOf, fileOf, newFolder, range, readSources } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { anyTable } from './tables.ts'
import { anatomyOf, converted, readTable, writeTable } from './through-format.ts'

const TYPES = readFileSync(join(import.meta.dirname, 'arrow-types.py'), 'utf8')
const SAVE = `import pyarrow as pa
def save(name, table, rows=None, new=pa.ipc.new_file, **options):
    batches = table if isinstance(table, list) else table.to_batches(rows)
    with new(f'{sys.argv[1]}/{name}', (batches[0] if batches else table).schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches: writer.write(batch)
`

/** Runs Python that saves files, and gives their paths by name. */
function saved(code) {
  const folder = newFolder()
  python(SAVE + code, folder)
  return (name) => join(folder, name)
}

const every = saved(`${TYPES}
save('expected', expected)
save('file', written)
save('cut', written, 4, compression='zstd')
save('stream', written, 1, pa.ipc.new_stream, compression='lz4')
V4 = pa.ipc.MetadataVersion.V4
old = [name for name in written.column_names if not name.startswith('runs')]
save('legacy', written.select(old), 5, pa.ipc.new_stream, use_legacy_format=True, metadata_version=V4)
save('empty', written.slice(0, 0))`)

const differences = (paths) =>
  python(
    `${TYPES}
def differing(path):
    table = pa.ipc.open_file(path).read_all()
    table.validate(full=True)
    return [name for name in expected.column_names if not table[name].equals(expected[name])]
print(json.dumps([differing(path) for path in sys.argv[1:]]))`,
    ...paths,
  )

test.each(['file', 'cut', 'stream', 'legacy'])('every type is read from a %s', async (name) => {
  const byName = ({ fields, columns }) => fields.map((field, place) => [field, columns[place]])
  const [table, expected] = [await readTable(arrow, every(name)), await readTable(arrow, every('expected'))]
  expect(byName(table)).toEqual(
    byName(expected).filter(([field]) => name !== 'legacy' || !field.name.startsWith('runs')),
  )
  expect(table.batchRows).toEqual([6])
})

test('types with no match have a notice, and values and zones are as written', async () => {
  const { fields, columns, notices, codecs } = await readTable(arrow, every('stream'))
  const place = fields.findIndex(({ name }) => name === 'timestamp[ns, tz=Europe/Paris]')
  expect(fields[place].type).toEqual({ kind: 'timestamp', unit: 'ns', zone: 'Europe/Paris' })
  expect(columns[place]).toEqual([-(2n ** 40n), null, -1n, 2n ** 32n, null, 2n ** 53n + 1n])
  expect(notices.map(({ column }) => column)).toEqual([
    'wide',
    'hundreds',
    'duration',
    'empty_struct',
    'sparse',
    'dense',
  ])
  expect(notices[2].message).toBe(
    '"duration" has the Arrow type duration[us], and is read as a number of microseconds.',
  )
  expect(codecs).toEqual(['lz4'])
})

test('pyarrow reads back every type and codec, also by way of the workspace', async () => {
  const table = await readTable(arrow, every('file'))
  const paths = [await converted(fileOf(gzipSync(readFileSync(every('legacy'))), 'old.gz'), 'arrow', 'none')]
  expect((await readTable(arrow, paths.pop())).columns).toEqual(table.columns.slice(0, -2))
  for (const codec of ['none', 'lz4', 'zstd'])
    paths.push(await writeTable(arrow, table, { codec }, 4), await converted(every('stream'), 'arrow', codec))
  expect(differences(paths)).toEqual(paths.map(() => []))
})

test('a file with no rows keeps its columns', async () => {
  const table = await readTable(arrow, every('empty'))
  const again = await readTable(arrow, await writeTable(arrow, table, { codec: 'lz4' }))
  expect([again.fields, again.batchRows]).toEqual([(await readTable(arrow, every('file'))).fields, []])
})

test('seeded tables come back equal after pyarrow has cut and packed them anew', async () => {
  const tables = await fc.sample(anyTable(), { seed: 5, numRuns: 150 })
  const paths = []
  for (const table of tables) paths.push(await writeTable(arrow, table, { codec: 'none' }, 7))
  const path = saved(`for place, path in enumerate(${JSON.stringify(paths)}):
    table = pa.ipc.open_file(path).read_all()
    table.validate(full=True)
    save(place, table, 3, compression='lz4')`)
  for (const [place, table] of tables.entries()) {
    const { fields, columns } = await readTable(arrow, path(String(place)))
    expect({ fields, columns }).toEqual({ ...table })
  }
})

test('dictionaries may grow and be replaced', async () => {
  const path = saved(`
def batch(indices, entries):
    return pa.record_batch({name: pa.DictionaryArray.from_arrays(indices, values) for name, values in [('text', list(entries)), ('number', list(entries.encode()))]})
growing = [batch([0, 1], 'ab'), batch([2, 0], 'abc'), batch([3], 'abcd')]
save('file', growing, emit_dictionary_deltas=True)
save('stream', growing + [batch([1, 0], 'xy'), batch([2], 'xyz')], new=pa.ipc.new_stream, emit_dictionary_deltas=True)`)
  for (const [name, text] of Object.entries({ file: 'abcad', stream: 'abcadyxz' }))
    expect((await readTable(arrow, path(name))).columns).toEqual([
      [...text],
      [...Buffer.from(text)].map(BigInt),
    ])
})

test('one large batch is cut, and many tiny ones are gathered', async () => {
  const rows = 2 ** 20 + 3
  const path = saved(`import pyarrow.compute as pc
n = pa.array([None if row % 7 == 0 else row % 100 for row in range(${rows})], pa.int8())
table = pa.table({'n': n, 'runs': pc.run_end_encode(pc.less(n, 50))})
save('plain', table)
save('packed', table, compression='zstd')
save('tiny', table.slice(0, 6000), 2, pa.ipc.new_stream)`)
  const numbers = range(rows, (row) => (row % 7 === 0 ? null : row % 100))
  for (const [name, batchRows, sliceCount] of [
    ['plain', [524_290, 524_289], 2],
    ['packed', [524_290, 524_289], 1],
    ['tiny', [6000], 1],
  ]) {
    const { columns, ...table } = await readTable(arrow, path(name))
    expect(table).toMatchObject({ batchRows, sliceCount })
    const isRight = (number, row) =>
      number === numbers[row] && columns[1][row] === (number === null ? null : number < 50)
    expect(columns[0].every(isRight)).toBe(true)
  }
})

test('a value that its type cannot keep is refused by name', async () => {
  const path = saved(`
save('date', pa.table({'day': pa.array([1]).view(pa.date64())}))
save('far', pa.table({'when': pa.array([2 ** 62], pa.timestamp('s'))}))
save('bytes', pa.table({'name': pa.array([b'\\xff']).view(pa.string())}))`)
  const messageOf = async (name) => (await failureOf(readSources([{ path: path(name) }]))).message
  expect(await messageOf('date')).toMatch(
    /column "day" of the batch at byte \d+: the date64 1 is not the start of a day/,
  )
  expect(await messageOf('far')).toMatch(/column "when" .* too far off/)
  expect(await messageOf('bytes')).toMatch(/name .* not UTF-8/)
})

test('a file that is cut short, or goes on, is damaged', async () => {
  const [file, stream] = [readFileSync(every('file')), readFileSync(every('stream'))]
  for (const [bytes, reason] of [
    [file.subarray(0, -1), 'no footer'],
    [stream.subarray(0, -20), 'cut short'],
    [Buffer.concat([stream, stream]), 'other data follows'],
  ])
    expect(await failureOf(readTable(arrow, fileOf(bytes)))).toMatchObject({
      kind: 'damaged',
      message: expect.stringContaining(reason),
    })
  expect((await readTable(arrow, fileOf(stream.subarray(0, -8)))).batchRows).toEqual([6])
})

test('the anatomy lists each batch and column', async () => {
  const anatomy = await anatomyOf(arrow, every('cut'))
  expect(anatomy).toMatchObject({
    version: 'V5 file',
    codecs: ['zstd'],
    rows: 6,
    groups: [{ rows: 4 }, { rows: 2 }],
  })
  const place = anatomy.schema.findIndex(({ name }) => name === 'dictionary_int8')
  expect(anatomy.schema[place].declared).toBe('dictionary<int8, string>')
  expect(anatomy.groups[0].chunks[place]).toMatchObject({ encodings: ['dictionary'], nulls: 1 })
})
