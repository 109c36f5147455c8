import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { sequencefile } from '../../src/engine/formats/sequencefile/index.ts'
import { failureOf, fileOf, newFolder, range, readSources } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { anyTable } from './tables.ts'
import { anatomyOf, converted, readTable, writeTable } from './through-format.ts'

const PEER = readFileSync(join(import.meta.dirname, 'sequencefile-peer.py'), 'utf8')
const CODECS = ['DefaultCodec', 'GzipCodec', 'BZip2Codec', 'SnappyCodec', 'Lz4Codec', 'ZStandardCodec']
const TEXT = { kind: 'text' }
const integer = (bits, more = {}) => ({ kind: 'integer', bits, ...more })
const read = (path, options?) => readTable(sequencefile, path, options)
const write = (table, output = {}, batchRows?) =>
  writeTable(sequencefile, table, { codec: 'zlib', ...output }, batchRows)

/** Runs Python that writes files, and gives their paths by name. */
function written(code) {
  const folder = newFolder()
  python(`${PEER}\nimport os\nos.chdir(sys.argv[1])\n${code}`, folder)
  return (name) => join(folder, name)
}

const peerReads = (paths) =>
  python(
    `${PEER}
print(json.dumps([[classes, [list(map(value_of, classes, record)) for record in records]] for classes, records in map(read, sys.argv[1:])]))`,
    ...paths,
  )

/** `columns` holds each one's type and values, by name. */
const tableOf = (columns) => ({
  fields: Object.entries(columns).map(([name, [type]]) => ({ name, type })),
  columns: Object.values(columns).map(([, values]) => values),
})

const packed = written(`
records = [(integer(row), text('żółć' * row * 7)) for row in range(40)]
write('plain', ['IntWritable', 'Text'], records)
for codec in CODECS:
    write(f'{codec}-0', ['IntWritable', 'Text'], records, codec)
    write(f'{codec}-15', ['IntWritable', 'Text'], records, codec, 15, {'made': 'today'})
    write(f'{codec}-null', ['IntWritable', 'NullWritable'], [(integer(1), b'')], codec, 15)`)

describe('reading', () => {
  test.each(['plain', ...CODECS.flatMap((codec) => [`${codec}-0`, `${codec}-15`])])('%s', async (name) => {
    const { fields, columns, notices } = await read(packed(name))
    expect(fields).toEqual([
      { name: 'key', type: integer(32) },
      { name: 'value', type: TEXT },
    ])
    expect([columns, notices]).toEqual([[range(40), range(40, (row) => 'żółć'.repeat(row * 7))], []])
  })

  test.each(CODECS)('an empty buffer in %s', async (codec) => {
    expect((await read(packed(`${codec}-null`))).columns).toEqual([[1], [null]])
  })

  test('the standard Writables, and other classes as bytes', async () => {
    const longs = [-(2n ** 63n), -(2n ** 32n) - 1n, -113n, -112n, 127n, 128n, 2n ** 32n, 2n ** 63n - 1n]
    const cases = [
      ['BooleanWritable', `b'\\0', b'\\1'`, [false, true]],
      ['ByteWritable', `b'\\x80', b'\\x7f'`, [-128, 127]],
      ['ShortWritable', `b'\\x80\\1', b'\\1\\0'`, [-32767, 256]],
      ['LongWritable', `struct.pack('>q', n) for n in [${longs}]`, longs],
      ['VLongWritable', `vint(n) for n in [${longs}]`, longs],
      ['VIntWritable', `vint(-2 ** 31), vint(-1), vint(2 ** 31 - 1)`, [-(2 ** 31), -1, 2 ** 31 - 1]],
      ['FloatWritable', `struct.pack('>f', -1.5)`, [-1.5]],
      ['DoubleWritable', `struct.pack('>d', 0.1)`, [0.1]],
      ['Text', `text(''), text('\\\\N')`, ['', '\\N']],
      ['UTF8', `b'\\0\\2hi'`, ['hi']],
      ['BytesWritable', `integer(0), integer(1) + b'\\xff'`, [Buffer.of(), Buffer.of(255)]],
      ['org.apache.hadoop.hive.serde2.io.DateWritable', 'vint(20000)', [20_000]],
      ['com.example.Own', `b'', b'\\1\\2'`, [Buffer.of(), Buffer.of(1, 2)]],
    ]
    const path = written(
      cases
        .map(([name, items]) => `write('${name}', ['${name}'] * 2, [(x, x) for x in [${items}]])`)
        .join('\n'),
    )
    for (const [name, , values] of cases) {
      const { columns, notices } = await read(path(name))
      expect(columns, name).toEqual([values, values])
      expect(notices.filter(({ message }) => message.includes(name))).toHaveLength(
        name === 'com.example.Own' ? 2 : 0,
      )
    }
  })

  test('the oldest versions, which lack flags, metadata and sync markers', async () => {
    const record = '\0\0\0\x0b\0\0\0\x08\0\0\0\0\0\0\0\x07\0\x01a'
    for (const [version, rest] of [
      ['\x01', ''],
      ['\x03', `\0${'s'.repeat(16)}`],
    ]) {
      const path = fileOf(`SEQ${version}\0\x04long\0\x04UTF8${rest}${record}`)
      expect((await read(path)).columns).toEqual([[7n], ['a']])
    }
  })

  test('Text that is not UTF-8 is kept', async () => {
    const path = written(`
odd = [(text('key'), text(b'caf\\xe9 \\x80'))]
write('early', ['Text'] * 2, odd)
write('late', ['Text'] * 2, [(text('key'), text('a' * 999))] * 2000 + odd)`)
    const { columns, notices } = await read(path('early'))
    expect(columns).toEqual([['key'], [Buffer.from('caf\xe9 \x80', 'latin1')]])
    expect(await failureOf(read(path('late')))).toMatchObject({
      message: expect.stringMatching(/value .* not UTF-8/),
      advice: expect.stringContaining('windows-1252'),
    })
    for (const name of ['early', 'late'])
      expect((await read(path(name), notices[0].choices[0].change)).columns[1].at(-1)).toBe('café €')
  })

  test('slices keep each record once, though values and metadata hold the sync marker', async () => {
    const path = written(`
mark = integer(-1) + SYNC
write('marks', ['IntWritable', 'com.example.Own'], [(integer(row), mark * (row % 2)) for row in range(600_000)], metadata={'sync': mark})`)
    const { columns, sliceCount } = await read(path('marks'))
    expect([columns[0].length, sliceCount]).toEqual([600_000, 2])
    expect(columns[0].every((key, row) => key === row && columns[1][row].length === 20 * (row % 2))).toBe(
      true,
    )
  })

  test('an unknown codec is named, and copied metadata is not believed', async () => {
    const path = written(`
write('lzo', ['Text'] * 2, [], 'LzoCodec')
write('copied', ['Text'] * 2, [(text('a'), text('b'))], metadata={'sluice.columns': '{"fields":[{"name":"n","type":{"kind":"boolean"}}],"key":null}'})`)
    expect((await failureOf(read(path('lzo')))).message).toContain('LzoCodec')
    expect(await read(path('copied'))).toMatchObject({
      columns: [['a'], ['b']],
      notices: [{ level: 'warning' }],
    })
  })

  test('the anatomy lists blocks and metadata', async () => {
    expect(await anatomyOf(sequencefile, packed('Lz4Codec-15'))).toMatchObject({
      codecs: ['lz4'],
      rows: 40,
      metadata: [['made', 'today']],
      schema: [{ declared: 'org.apache.hadoop.io.IntWritable' }, { declared: 'org.apache.hadoop.io.Text' }],
      groups: [{ rows: 15 }, { rows: 15 }, { rows: 10 }],
    })
  })
})

describe('damage', () => {
  test.each(['plain', 'GzipCodec-0', 'ZStandardCodec-15'])('%s that is cut short', async (name) => {
    const failure = await failureOf(read(fileOf(readFileSync(packed(name)).subarray(0, -30))))
    expect(failure.message).toMatch(/damaged in the (record|block) at byte [\d,]+: it is cut short/)
  })
})

describe('writing', () => {
  test('every codec, over several blocks', async () => {
    const texts = range(3000, (row) => `${row} `.repeat(row % 300))
    const table = tableOf({ id: [integer(32), range(3000)], words: [TEXT, texts] })
    const paths = []
    for (const codec of ['none', 'zlib', 'gzip', 'snappy', 'lz4', 'zstd'])
      paths.push(await write(table, { codec }, 2500))
    const records = texts.map((text, row) => [String(row), text])
    expect(peerReads(paths)).toEqual(paths.map(() => [['IntWritable', 'Text'], records]))
    for (const path of paths) expect(await read(path)).toMatchObject(table)
    expect((await anatomyOf(sequencefile, paths[1])).groups).toHaveLength(3)
  })

  test('one column is the value, as its Writable or as text', async () => {
    const unsigned = (bits) => integer(bits, { unsigned: true })
    const cases = [
      [{ kind: 'null' }, null, 'NullWritable', ''],
      [{ kind: 'boolean' }, true, 'BooleanWritable', 'True'],
      [integer(8), -128, 'ByteWritable', '-128'],
      [unsigned(8), 255, 'ShortWritable', '255'],
      [unsigned(16), 65_535, 'IntWritable', '65535'],
      [unsigned(32), 2 ** 32 - 1, 'LongWritable', '4294967295'],
      [integer(64), -(2n ** 63n), 'LongWritable', '-9223372036854775808'],
      [unsigned(64), 2n ** 64n - 1n, 'Text', '18446744073709551615'],
      [{ kind: 'float', bits: 32 }, 1.5, 'FloatWritable', '1.5'],
      [{ kind: 'float', bits: 64 }, -0.1, 'DoubleWritable', '-0.1'],
      [{ kind: 'binary' }, Buffer.of(255), 'BytesWritable', '00000001ff'],
      [TEXT, null, 'Text', '\\N'],
      [{ kind: 'decimal', precision: 18, scale: 3 }, -5n, 'Text', '-0.005'],
      [{ kind: 'decimal', precision: 38, scale: 12 }, 12_000_000_000_034n, 'Text', '12.000000000034'],
      [{ kind: 'date' }, 19_782, 'Text', '2024-02-29'],
      [{ kind: 'date' }, -800_000, 'Text', '-0221-09-04'],
      [{ kind: 'time', unit: 'us' }, 86_399_500_000n, 'Text', '23:59:59.5'],
      [
        { kind: 'timestamp', unit: 'ns', zone: 'UTC' },
        2n ** 63n - 1n,
        'Text',
        '2262-04-11T23:47:16.854775807Z',
      ],
      [
        { kind: 'timestamp', unit: 'ns' },
        1_700_000_000_999_999_999n,
        'Text',
        '2023-11-14T22:13:20.999999999',
      ],
      [{ kind: 'timestamp', unit: 'ms' }, -1n, 'Text', '1969-12-31T23:59:59.999'],
      [{ kind: 'timestamp', unit: 'ms' }, 2n ** 63n - 1n, 'Text', '292278994-08-17T07:12:55.807'],
      [{ kind: 'map', key: integer(8), value: TEXT }, [[1, null]], 'Text', '[[1,null]]'],
    ]
    const tables = cases.map(([type, value]) => tableOf({ only: [type, [value]] }))
    const paths = await Promise.all(tables.map((table) => write(table)))
    expect(peerReads(paths)).toEqual(cases.map(([, , name, text]) => [['LongWritable', name], [['1', text]]]))
    for (const [place, path] of paths.entries()) expect(await read(path)).toMatchObject(tables[place])
  })

  test('several columns are one value of JSON, under the chosen key or the number of the row', async () => {
    const table = tableOf({
      'say "so"': [TEXT, ['a\n"\\\0é', null]],
      id: [integer(16), [7, 8]],
      more: [
        { kind: 'map', key: TEXT, value: { kind: 'float', bits: 64 } },
        [
          [
            ['x', NaN],
            ['y', 1e-7],
          ],
          [],
        ],
      ],
    })
    const [keyed, numbered] = peerReads([await write(table, { keyColumn: 'id' }), await write(table, {}, 1)])
    expect(keyed[1].map(([key, value]) => [key, JSON.parse(value)])).toEqual([
      ['7', { 'say "so"': 'a\n"\\\0é', more: { x: 'NaN', y: 1e-7 } }],
      ['8', { 'say "so"': null, more: {} }],
    ])
    expect(numbered[1][1]).toEqual(['2', '{"say \\"so\\"":null,"id":8,"more":{}}'])
    expect(sequencefile.writer.caveats(table.fields, { codec: 'zlib', keyColumn: 'id' })).toMatchObject([
      { message: expect.stringContaining('2 columns are written together as JSON') },
      { column: 'id', message: expect.stringContaining('a missing value stops') },
    ])
    expect((await failureOf(write(table, { keyColumn: 'other' }))).kind).toBe('usage')
  })

  test('what a Writable cannot hold is refused by column and row', async () => {
    const messageOf = async (column) => (await failureOf(write(tableOf({ odd: column }), {}, 2))).message
    expect(await messageOf([integer(32), [1, 2, null]])).toContain('"odd" in row 3 is missing')
    expect(await messageOf([TEXT, [null, '\\N']])).toContain('"odd" in row 2 is the text \\N')
  })

  test('seeded tables come back with their names and types', async () => {
    const tables = await fc.sample(
      anyTable().filter(({ fields }) => fields.length > 2),
      { seed: 5, numRuns: 300 },
    )
    const paths = await Promise.all(tables.map((table) => write(table, { codec: 'snappy' }, 5)))
    for (const [place, table] of tables.entries()) {
      const { fields, columns } = await read(paths[place])
      expect({ fields, columns }).toEqual({ ...table })
    }
    for (const [place, [, records]] of peerReads(paths).entries())
      for (const [, value] of records)
        expect(Object.keys(JSON.parse(value))).toHaveLength(tables[place].fields.length)
  })

  test('a CSV file converts and opens again', async () => {
    const csv = fileOf('id,day,price,note\n1,2021-03-04,1.50,"a,b"\n2,,,\n', 'input.csv')
    const [before, after] = [
      await readSources([{ path: csv }]),
      await readSources([{ path: await converted(csv, 'sequencefile', 'zstd') }]),
    ]
    expect([after.names, after.types, after.cells]).toEqual([before.names, before.types, before.cells])
  })
})

describe.skipIf(noSharedData)('real files', () => {
  const pathsIn = (folder) =>
    readdirSync(sharedData('sequencefile', folder)).map((name) => sharedData('sequencefile', folder, name))

  test("colinmarc's hold two pairs, in every codec", async () => {
    expect(pathsIn('colinmarc')).toHaveLength(12)
    for (const path of pathsIn('colinmarc'))
      expect((await readSources([{ path }])).cells, path).toEqual([
        ['Alice', 'Practice'],
        ['Bob', 'Hope'],
      ])
  })

  test("Xorlev's hold the alphabet, metadata and classes of their own", async () => {
    const paths = pathsIn('xorlev')
    // Their writer put a character of two bytes in each Text.
    const alphabet = [range(26, BigInt), range(26, (row) => `\0${String.fromCharCode(65 + row)}`)]
    for (const path of paths.filter((path) => /abc|metadata/.test(path)))
      expect((await read(path)).columns, path).toEqual(alphabet)
    const { metadata } = await anatomyOf(sequencefile, sharedData('sequencefile/xorlev/metadata.seq'))
    expect(metadata).toEqual([
      ['a', 'b'],
      ['y', 'z'],
    ])
    const own = paths.filter((path) => /simple|complex/.test(path))
    const expected = python(
      `${PEER}\nprint(json.dumps([[[key[1:].decode(), value.hex()] for key, value in read(path)[1]] for path in sys.argv[1:]]))`,
      ...own,
    )
    for (const [place, path] of own.entries()) {
      const [keys, values] = (await read(path)).columns
      expect(keys.map((key, row) => [key, values[row].toString('hex')])).toEqual(expected[place])
    }
  })
})
