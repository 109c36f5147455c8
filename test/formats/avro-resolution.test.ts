import { expect, test } from 'vitest'
import { compareAvroSchemas } from '../../src/engine/formats/avro/compatibility.ts'
import { failureOf, newFolder } from '../engine/helpers.ts'
import { python } from '../python.ts'
import {
  comparableRows,
  fastavroFile,
  fastavroRows,
  field,
  logical,
  readAvro,
  record,
} from './avro-helpers.ts'

const suit = (symbols, more = {}) => ({ type: 'enum', name: 'Suit', symbols, ...more })
const array = (items) => ({ type: 'array', items })
const row = (a) => record('Row', { a })

test('every pair of types resolves as in fastavro, in the reader and in the comparison', async () => {
  const types = [
    ['int', '[1]'],
    ['long', '[2]'],
    ['float', '[0.5]'],
    ['double', '[0.25]'],
    ['string', "['a']"],
    ['bytes', "[b'b']"],
    ['boolean', '[True]'],
    [['null', 'int'], '[None, 1]'],
    [['long', 'null'], '[1, None]'],
    [suit(['A', 'B']), "['A', 'B']"],
    [suit(['B', 'C', 'A']), "['A', 'B', 'C']"],
    [suit(['C', 'B'], { default: 'C' }), "['B', 'C']"],
    [suit(['A', 'B'], { name: 'Kind', aliases: ['Suit'] }), "['A', 'B']"],
    [{ type: 'fixed', name: 'F', size: 2 }, "[b'ab']"],
    [{ type: 'fixed', name: 'F', size: 3 }, "[b'abc']"],
    [array('int'), '[[1]]'],
    [array(['null', 'long']), '[[1, None]]'],
    [{ type: 'map', values: 'int' }, '[dict(k=1)]'],
    [{ type: 'map', values: 'long' }, '[dict(k=1)]'],
    [record('P', { x: 'int' }), '[dict(x=1)]'],
    [record('other.P', { x: 'long', y: field('string', { default: 'd' }) }), "[dict(x=1, y='e')]"],
    [record('P', { x: 'int', z: array('string') }), "[dict(x=1, z=['f'])]"],
    [record('P', { w: field('long', { aliases: ['x'] }) }), '[dict(w=1)]'],
    [record('Q', { x: 'int' }), '[dict(x=1)]'],
  ]
  const folder = newFolder()
  python(
    `import fastavro
for n, (schema, values) in enumerate(json.loads(sys.argv[2])):
    with open(f'{sys.argv[1]}/{n}', 'wb') as out: fastavro.writer(out, schema, [dict(a=a) for a in eval(values)])`,
    folder,
    JSON.stringify(types.map(([type, values]) => [row(type), values])),
  )
  for (const [place, [type]] of types.entries()) {
    const jobs = types.map(([other]) => ({ path: `${folder}/${place}`, schema: row(other) }))
    for (const [other, expected] of fastavroRows(jobs).entries()) {
      const { path, schema } = jobs[other]
      const pair = JSON.stringify([type, types[other][0]])
      const refusal = (error) => (error.failure.kind === 'usage' ? null : Promise.reject(error))
      expect.soft(await readAvro(path, schema).then(comparableRows, refusal), pair).toEqual(expected)
      expect.soft(compareAvroSchemas(row(type), schema).backward.length === 0, pair).toBe(expected !== null)
    }
  }
})

test('fields are reordered, skipped, renamed and filled with defaults of every kind', async () => {
  const skipped = { type: 'map', values: array(['null', 'double', record('S', { s: 'string' })]) }
  const path = fastavroFile(
    record('Old', { id: 'long', gone: skipped, label: 'string', suit: suit(['A', 'B']) }),
    "[dict(id=n, gone=dict(k=[None, 1.5, dict(s='x')]), label=f'n{n}', suit='AB'[n]) for n in range(2)]",
  )
  const reader = record(
    'New',
    {
      name: field('string', { aliases: ['label'] }),
      id: 'double',
      suit: suit(['A', 'OTHER'], { default: 'OTHER' }),
      big: field('long', { default: 'BIG' }),
      none: field(['null', 'int'], { default: null }),
      second: field(['null', logical('int', 'date')], { default: 3 }),
      price: field(logical('bytes', 'decimal', { precision: 4, scale: 2 }), { default: '\u00ff' }),
      nested: field(record('N', { list: array('float'), flag: field('boolean', { default: true }) }), {
        default: { list: [1, 2.5] },
      }),
      map: field({ type: 'map', values: 'Suit' }, { default: { k: 'A' } }),
    },
    { aliases: ['Old'] },
  )
  const { rows, notices } = await readAvro(
    path,
    JSON.stringify(reader).replace('"BIG"', '9223372036854775807'),
  )
  const defaults = [2n ** 63n - 1n, null, 3, -1n, [[1, 2.5], true], [['k', 'A']]]
  expect(rows).toEqual([
    ['n0', 0, 'A', ...defaults],
    ['n1', 1, 'OTHER', ...defaults],
  ])
  expect(notices).toMatchObject([
    { examples: ['gone'] },
    { examples: ['big', 'none', 'second', 'price', 'nested', 'map'] },
    {
      level: 'warning',
      column: 'id',
      message: expect.stringContaining('rounds numbers past 9,007,199,254,740,992'),
    },
    { level: 'warning', column: 'suit', message: '"suit" is read as the default, OTHER, where it is B.' },
  ])
})

test('a recursive type is resolved at every depth', async () => {
  const next = ['null', 'Link']
  const path = fastavroFile(
    record('Link', { old: 'string', n: 'int', next }),
    "[dict(old='', n=1, next=dict(old='', n=2, next=dict(old='', n=3)))]",
  )
  const { rows } = await readAvro(
    path,
    record('Link', { next, n: 'long', on: field('boolean', { default: true }) }),
  )
  expect(rows).toEqual([['{"next":{"next":null,"n":3,"on":true},"n":2,"on":true}', 1n, true]])
})

test('a mismatch names its field, and its row if only some values have it', async () => {
  const path = fastavroFile(
    row(record('P', { x: ['null', 'int'], y: 'long' })),
    '[dict(a=dict(x=x, y=0)) for x in [1, None]]',
  )
  const failure = async (fields) => (await failureOf(readAvro(path, row(record('P', fields))))).message
  expect(await failure({ y: 'int' })).toBe(
    'The reader schema does not fit input.avro. "a.y" holds long in the file, which the reader schema cannot read as int.',
  )
  expect(await failure({ x: 'int' })).toBe(
    'The reader schema does not fit row 2 of input.avro. "a.x" can be missing in the file, but the reader schema requires a value.',
  )
  expect(await failure({ z: field('int', { default: 'one' }) })).toContain(
    'a default that does not fit its type',
  )
  expect((await failureOf(readAvro(path, '{"type":'))).message).toContain('The reader schema is not valid')
})

test('the comparison gives its reasons in both directions', () => {
  const price = (scale) => logical('bytes', 'decimal', { precision: 9, scale })
  const older = record('Row', { n: 'int', at: record('At', { suit: suit(['A']) }), gone: 'string' })
  const newer = record('Row', { n: 'long', at: record('At', { suit: suit(['A', 'B']), zip: 'int' }) })
  expect(compareAvroSchemas(older, newer)).toEqual({
    backward: ['"at.zip" is not in the older schema, and has no default in the newer schema.'],
    forward: [
      '"gone" is not in the newer schema, and has no default in the older schema.',
      '"n" holds long in the newer schema, which the older schema cannot read as int.',
      '"at.suit" can be B in the newer schema, which the older schema does not list and has no default for.',
    ],
  })
  expect(compareAvroSchemas(older, older)).toEqual({ backward: [], forward: [] })
  expect(compareAvroSchemas(older, { ...older, name: 'Line' }).backward[0]).toContain('no alias "Row"')
  expect(compareAvroSchemas(row(price(2)), row(price(3))).backward).toHaveLength(1)
  const [millis, micros] = ['millis', 'micros'].map((unit) => row(logical('long', `timestamp-${unit}`)))
  expect(compareAvroSchemas(millis, micros).backward).toHaveLength(1)
  expect(compareAvroSchemas(row('long'), micros)).toEqual({ backward: [], forward: [] })
  expect(() => compareAvroSchemas(older, { type: 'record' })).toThrow('the newer schema')
})
