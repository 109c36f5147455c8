import { globSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { SeekableFile } from '../../src/engine/bytes/seekable.ts'
import { headerBytes, readHeader } from '../../src/engine/formats/avro/container.ts'
import { avro } from '../../src/engine/formats/avro/index.ts'
import { longBytes, sizedBytes } from '../../src/engine/formats/avro/varint.ts'
import { failureOf, fileOf, range } from '../engine/helpers.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { comparableRows, fastavroFile, fastavroRows, logical, readAvro, record } from './avro-helpers.ts'

const SYNC = Buffer.from('0123456789abcdef')

/** A file of one block, for what fastavro will not write. */
function handMade(schema, rows, data, codec = 'null') {
  const header = headerBytes({ 'avro.schema': JSON.stringify(schema), 'avro.codec': codec }, SYNC)
  return fileOf(Buffer.concat([header, longBytes(rows), sizedBytes(Buffer.from(data)), SYNC]))
}

const fixed = (name, size, more = {}) => ({ type: 'fixed', name, size, ...more })
const MIXED = record('Mixed', {
  id: 'long',
  name: ['string', 'null'],
  score: ['null', 'double'],
  ratio: 'float',
  ok: 'boolean',
  raw: 'bytes',
  pair: fixed('Pair', 2),
  suit: ['null', { type: 'enum', name: 'Suit', symbols: ['HEARTS', 'SPADES'] }],
  price: logical('bytes', 'decimal', { precision: 9, scale: 2 }),
  tags: { type: 'array', items: { type: 'map', values: ['null', 'int'] } },
  home: ['null', record('Place', { city: 'string', code: 'Pair' }, { namespace: '' })],
  work: 'Place',
})
const mixedRows = (count) => `[dict(
    id=(-3) ** (n % 40), name=None if n % 3 == 0 else 'é' * (n % 90), score=n / 7 if n % 5 else None, ratio=n / 3,
    ok=n % 2 == 0, raw=bytes(range(n % 6)), pair=b'ab', suit=[None, 'HEARTS', 'SPADES'][n % 3], price=Decimal(n - 50) / 4,
    tags=[{'a': n, 'b': None}, {}][:n % 3], home=None if n % 4 else dict(city='Oslo', code=b'no'),
    work=dict(city=str(n), code=b'xx')) for n in range(${count})]`

describe('reading', () => {
  test.each(['null', 'deflate', 'snappy', 'zstandard', 'bzip2', 'xz'])(
    '%s, as fastavro does',
    async (codec) => {
      const path = fastavroFile(MIXED, mixedRows(600), { codec })
      const table = await readAvro(path)
      expect(table.rows).toHaveLength(600)
      expect(comparableRows(table)).toEqual(fastavroRows([{ path }])[0])
    },
  )

  test('logical types', async () => {
    const id = '123e4567-e89b-12d3-a456-426614174000'
    const instant = 'datetime(1969, 12, 31, 23, 59, 58, 500000, timezone.utc)'
    const decimal = (precision, scale) => ({ logicalType: 'decimal', precision, scale })
    const stamp = (unit, zone?) => ({ kind: 'timestamp', unit, ...(zone && { zone }) })
    const cases = [
      [logical('int', 'date'), 'date(1969, 12, 30)', { kind: 'date' }, -2],
      [logical('int', 'time-millis'), 'time(23, 59, 59, 999000)', { kind: 'time', unit: 'ms' }, 86399999n],
      [
        logical('long', 'time-micros'),
        'time(23, 59, 59, 999999)',
        { kind: 'time', unit: 'us' },
        86399999999n,
      ],
      [logical('long', 'timestamp-millis'), instant, stamp('ms', 'UTC'), -1500n],
      [logical('long', 'timestamp-micros'), instant, stamp('us', 'UTC'), -1500000n],
      [logical('long', 'timestamp-nanos'), '2**63 - 1', stamp('ns', 'UTC'), 2n ** 63n - 1n],
      [logical('long', 'local-timestamp-millis'), 'datetime(1970, 1, 2)', stamp('ms'), 86400000n],
      [logical('long', 'local-timestamp-micros'), 'datetime(1970, 1, 2)', stamp('us'), 86400000000n],
      [logical('long', 'local-timestamp-nanos'), '-2**63', stamp('ns'), -(2n ** 63n)],
      [logical('string', 'uuid'), `UUID('${id}')`, { kind: 'text' }, id],
      [fixed('Id', 16, { logicalType: 'uuid' }), `UUID('${id}').bytes`, { kind: 'text' }, id],
      [
        fixed('Price', 20, decimal(18, 2)),
        "Decimal('-1.25')",
        { kind: 'decimal', precision: 18, scale: 2 },
        -125n,
      ],
      [{ type: 'bytes', ...decimal(38, 0) }, 'Decimal(1 - 10**38)', { precision: 38 }, 1n - 10n ** 38n],
      [{ type: 'bytes', ...decimal(60, 50) }, "Decimal('-1e-50')", { kind: 'text' }, `-0.${'0'.repeat(49)}1`],
      [logical('bytes', 'big-decimal'), 'bytes([4, 0x30, 0x39, 6])', { kind: 'text' }, '12.345'],
      [
        fixed('Span', 12, { logicalType: 'duration' }),
        "bytes.fromhex('01000000 02000000 ffffffff')",
        { kind: 'struct' },
        [1, 2, 2 ** 32 - 1],
      ],
      [logical('long', 'made-up'), '7', { kind: 'integer', bits: 64 }, 7n],
      [logical('string', 'date'), "'soon'", { kind: 'text' }, 'soon'],
    ]
    const schema = record('Row', Object.fromEntries(cases.map(([type], place) => [`c${place}`, type])))
    const values = cases.map(([, value], place) => `c${place}=${value}`)
    const { fields, rows, notices } = await readAvro(fastavroFile(schema, `[dict(${values})]`))
    expect(fields).toMatchObject(cases.map(([, , type]) => ({ type })))
    expect(fields[6].type.zone).toBeUndefined()
    expect(rows).toEqual([cases.map((given) => given[3])])
    expect(notices.map(({ column }) => column)).toEqual(['c13', 'c14'])
  })

  test('a union of several types has a field for each', async () => {
    const schema = record('Row', { u: ['long', 'int', 'null', 'string', record('a.Point', { x: 'int' })] })
    const path = fastavroFile(schema, "[dict(u=u) for u in [('long', 1), ('int', 2), None, 'a', dict(x=3)]]")
    const { fields, rows, notices } = await readAvro(path)
    expect(fields[0].type.fields.map(({ name }) => name)).toEqual(['long', 'int', 'string', 'Point'])
    expect(rows.flat()).toEqual([
      [1n, null, null, null],
      [null, 2, null, null],
      null,
      [null, null, 'a', null],
      [null, null, null, [3]],
    ])
    expect(notices[0].message).toContain('a field for each: long, int, string, Point')
  })

  test('a recursive value is JSON with every digit', async () => {
    const schema = record('Node', {
      id: 'long',
      at: logical('long', 'timestamp-micros'),
      tag: ['null', 'double', 'bytes'],
      children: { type: 'map', values: 'Node' },
    })
    const leaf = "dict(id=2**63 - 1, at=-1, tag=b'hi', children={})"
    const inner = `dict(id=2, at=0, tag=float('nan'), children={'"': ${leaf}})`
    const { rows, notices } = await readAvro(
      fastavroFile(schema, `[dict(id=1, at=5, children=dict(k=${inner}))]`),
    )
    const leafJson =
      '{"id":9223372036854775807,"at":"1969-12-31T23:59:59.999999Z","tag":{"bytes":"aGk="},"children":{}}'
    const json = `{"id":2,"at":"1970-01-01T00:00:00.000000Z","tag":{"double":"NaN"},"children":{"\\"":${leafJson}}}`
    expect(rows).toEqual([[1n, 5n, null, [['k', json]]]])
    expect(notices.map(({ message }) => message).join()).toContain('"children" can contain itself')
  })

  test.each([
    ['long', '[1, 2]', [[1n], [2n]]],
    [['null', { type: 'array', items: 'string' }], "[None, ['a']]", [[null], [['a']]]],
    [record('Empty', {}), '[{}, {}]', [['{}'], ['{}']]],
    ['null', '[None]', [[null]]],
    ['string', '[]', []],
  ])('a root of %j is one column', async (schema, given, expected) => {
    const { fields, rows } = await readAvro(fastavroFile(schema, given))
    expect(fields.map(({ name }) => name)).toEqual(['value'])
    expect(rows).toEqual(expected)
  })

  test('an array in parts that state their sizes', async () => {
    const path = handMade({ type: 'array', items: 'int' }, 1, [3, 4, 2, 4, 2, 6, 0])
    expect((await readAvro(path)).rows).toEqual([[[1, 2, 3]]])
  })

  test('fields of a struct that differ only in case are told apart', async () => {
    const path = handMade(record('Row', { s: record('S', { a: 'int', A: 'int' }) }), 1, [2, 4])
    expect((await readAvro(path)).fields[0].type.fields.map(({ name }) => name)).toEqual(['a', 'A_2'])
  })

  test('one large block becomes several batches', async () => {
    const schema = record('Row', { n: ['null', 'int'], text: 'string' })
    const given = '(dict(n=n if n % 7 else None, text=str(n) * 10000) for n in range(1000, 2000))'
    const { rows, batchRows } = await readAvro(
      fastavroFile(schema, given, { codec: 'zstandard', blockBytes: 1e8 }),
    )
    expect(batchRows).toHaveLength(2)
    expect(rows.map(([n]) => n)).toEqual(range(1000, (n) => ((n + 1000) % 7 ? n + 1000 : null)))
    expect(rows.every(([, text], n) => text === String(n + 1000).repeat(10000))).toBe(true)
  })

  test('the anatomy comes from the headers', async () => {
    using file = new SeekableFile(fastavroFile(MIXED, mixedRows(600), { codec: 'zstandard' }), 'input.avro')
    const anatomy = await avro.describe(file)
    expect(anatomy).toMatchObject({ rows: 600, codecs: ['zstd'], metadata: [['avro.codec', 'zstandard']] })
    expect(anatomy.groups.length).toBeGreaterThan(2)
    expect(anatomy.groups.reduce((end, { bytes }) => end + bytes, anatomy.groups[0].offset)).toBe(file.size)
    expect(anatomy.schema.slice(8)).toMatchObject([
      { name: 'price', declared: 'bytes (decimal(9,2))' },
      { name: 'tags', declared: 'array<map<null | int>>' },
      { declared: 'null | record Place', children: [{ name: 'city' }, { declared: 'fixed(2) Pair' }] },
      { declared: 'record Place', children: [] },
    ])
    expect(JSON.parse(readHeader(file).schemaText).fields).toHaveLength(12)
  })
})

describe('bad input', () => {
  const one = (type) => record('Row', { id: 'int', a: type })
  const doubling = range(40).reduce(
    (inner, n) => record(`R${n + 1}`, { a: inner, b: `R${n}` }),
    record('R0', {}),
  )

  test.each([
    [one('string'), [2, 100, 65], 'it is cut short'],
    [one('string'), [2, 1], 'a length is negative'],
    [one('double'), [2, 0, 0], 'it is cut short'],
    [one('int'), [2, 255, 255, 255, 255, 127], 'a number is longer than its type allows'],
    [one('long'), [2, ...range(11, () => 255)], 'a number is longer than its type allows'],
    [one('boolean'), [2, 2], 'neither true nor false'],
    [one(['null', 'int']), [2, 4], 'a branch that its union does not have'],
    [one({ type: 'enum', name: 'E', symbols: ['A'] }), [2, 2], 'a symbol that its enum does not have'],
    [one({ type: 'array', items: 'long' }), [2, ...longBytes(2 ** 40)], 'it is cut short'],
    [one(logical('int', 'time-millis')), [2, 1], '-1 ms is not a time of day'],
    [one(logical('bytes', 'decimal', { precision: 2 })), [2, 2, 100], 'more than the 2 digits'],
    [one({ type: 'int', 'sluice.type': 'uint8' }), [2, 1], '-1 is too large or too small'],
  ])('names the block, row and column %#', async (schema, data, reason) => {
    const { kind, message } = await failureOf(readAvro(handMade(schema, 1, data)))
    expect(kind).toBe('damaged')
    expect(message).toMatch(/^input.avro is damaged in block 1, at byte \d+ \(row 1, column "a"\): /)
    expect(message).toContain(reason)
  })

  test.each([
    ['int', 1, [2, 2], 'damaged', 'it holds more than its rows'],
    ['int', 2 ** 50, [2], 'damaged', 'it is cut short'],
    ['Missing', 1, [], 'damaged', 'in its schema: the type "Missing" is not defined'],
    ['null', 2 ** 50, [], 'limit', 'that take no bytes'],
    [{ type: 'array', items: 'null' }, 1, longBytes(2 ** 40), 'limit', 'that take no bytes'],
    [record('Loop', { again: 'Loop' }), 1, [0], 'limit', 'nested deeper than the limit of 1,000'],
    [range(101).reduce((items) => ({ type: 'array', items }), 'int'), 1, [0], 'limit', 'limit of 100 levels'],
    [doubling, 1, [], 'limit', '10,000 columns'],
  ])('is refused quickly %#', async (schema, rows, data, kind, reason) => {
    const failure = await failureOf(readAvro(handMade(schema, rows, data)))
    expect(failure).toMatchObject({ kind, message: expect.stringContaining(reason) })
  })

  test('files joined end to end are recognised', async () => {
    const bytes = readFileSync(handMade('int', 1, [0]))
    const { message } = await failureOf(readAvro(fileOf(Buffer.concat([bytes, bytes]))))
    expect(message).toContain(`in block 2, at byte ${bytes.length}: a second header starts here`)
  })

  test('an unknown codec is named', async () => {
    expect((await failureOf(readAvro(handMade('int', 1, [0], 'lzo')))).message).toContain('the codec "lzo"')
  })

  test.each([
    [17, 'its checksum is wrong'],
    [1, 'it does not end with the sync marker'],
  ])('a changed byte %i from the end of a snappy file', async (distance, reason) => {
    const bytes = readFileSync(fastavroFile(MIXED, mixedRows(200), { codec: 'snappy' }))
    bytes[bytes.length - distance] ^= 1
    expect((await failureOf(readAvro(fileOf(bytes)))).message).toMatch(
      RegExp(`in block 2, at byte .*: ${reason}`),
    )
  })
})

describe('a block that is too large to hold', () => {
  // One row is longer than the window.
  const noise = "__import__('random').randbytes(5_000_000 if id == 4000 else id % 1500).hex()"
  const rows = `[{'id': id, 'tags': [${noise}, None] if id % 3 else None} for id in range(6000) if not __import__('random').seed(id)]`
  const schema = record('Row', { id: 'long', tags: ['null', { type: 'array', items: ['null', 'string'] }] })

  test.each(['null', 'deflate', 'zstandard'])('is read in pieces with %s', async (codec) => {
    const path = fastavroFile(schema, rows, { codec, blockBytes: 1e9 })
    expect(readFileSync(path).length).toBeGreaterThan(5 << 20)
    expect(comparableRows(await readAvro(path))).toEqual(fastavroRows([{ path }])[0])
  })

  test.each([
    [4, 'it is cut short'],
    [2, 'it holds more than its rows'],
  ])('is damaged if it claims %i rows of its three', async (count, reason) => {
    const block = Buffer.concat(range(3, () => sizedBytes(Buffer.alloc(2 << 20))))
    expect((await failureOf(readAvro(handMade('bytes', count, block)))).message).toContain(reason)
  })
})

describe.skipIf(noSharedData)('real files', () => {
  const real = (name) => sharedData('avro', name)

  test('read as fastavro reads them', async () => {
    const paths = globSync(real('**/*.avro')).filter((path) => !/syncInMeta|withUnion|duration/.test(path))
    const expected = fastavroRows(paths.map((path) => ({ path })))
    expect(paths.length).toBeGreaterThan(30)
    for (const [place, path] of paths.entries())
      expect(comparableRows(await readAvro(path)), path).toEqual(expected[place])
  })

  test("the weather is its project's JSON", async () => {
    const lines = readFileSync(real('apache-avro/weather.json'), 'utf8').trim().split('\n')
    const { rows } = await readAvro(real('apache-avro/weather-snappy.avro'))
    expect(rows.map(([station, time, temp]) => ({ station, time: Number(time), temp }))).toEqual(
      lines.map((line) => JSON.parse(line)),
    )
  })

  test('unions and durations hold what fastavro finds', async () => {
    const paths = [real('apache-avro/schemas/withUnion/data.avro'), real('arrow-testing/duration_uuid.avro')]
    const [unions, durations] = fastavroRows(paths.map((path) => ({ path })))
    const chosen = (branches) => branches?.find((value) => value !== null) ?? null
    const text = (value) => (typeof value === 'number' ? String(value) : value)
    expect(
      (await readAvro(paths[0])).rows.map(([one, two]) => [
        ['data1', text(chosen(one))],
        ['data2', two && [['d1', text(chosen(two[0]))]]],
      ]),
    ).toEqual(unions)
    expect(
      (await readAvro(paths[1])).rows.map(([parts, id]) => [
        ['duration_field', Buffer.from(Uint32Array.from(parts).buffer).toString('hex')],
        ['uuid_field', id],
      ]),
    ).toEqual(durations)
  })

  // fastavro refuses metadata that is not UTF-8, so it gets a copy in which that value is blanked.
  test('a sync marker within the metadata', async () => {
    const path = real('apache-avro/syncInMeta.avro')
    const bytes = readFileSync(path)
    const value = bytes.indexOf('avro.sync') + 10
    const [expected] = fastavroRows([{ path: fileOf(bytes.fill(' ', value, value + 16)) }])
    expect(expected).toHaveLength(6001)
    expect(comparableRows(await readAvro(path))).toEqual(expected)
  })
})
