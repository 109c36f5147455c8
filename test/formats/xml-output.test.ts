import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { textCaveats } from '../../src/engine/export/text-caveats.ts'
import { elementNames } from '../../src/engine/export/xml-names.ts'
import { fileOf, range, read, readSources } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { parquetOfTable } from './tables.ts'
import { converted } from './xlsx-helpers.ts'

const TEXT = { kind: 'text' }
const BYTES = { kind: 'binary' }
const SMALL = { kind: 'integer', bits: 32 }
const list = (item) => ({ kind: 'list', item })
const struct = (types) => ({ kind: 'struct', fields: fieldsOf(types) })
const fieldsOf = (types) => Object.entries(types).map(([name, type]) => ({ name, type }))

/** Each row as Python's parser sees it: pairs of a name and a text, or further pairs. Nil is null. */
const parsedRows = (path) =>
  python(
    `import xml.etree.ElementTree as tree
show = lambda node: None if node.attrib else [[child.tag, show(child)] for child in node] if len(node) else node.text or ''
print(json.dumps([show(row) for row in tree.parse(sys.argv[1]).getroot()]))`,
    path,
  )

describe('XML', () => {
  test.each(['none', 'gzip', 'zstd'])('with %s, Sluice reads back the same table', async (codec) => {
    const csv = `id,big,row,when,day,f,yes
9007199254740993,12345678901234567891," <a> &amp; ]]>\r\n\t\x01\0\uffff 日本 ",2021-03-04T05:06:07.5+01:00,2021-03-04,NaN,true
-2,1,"",,,-inf,
3,,"  ",,,0.1,false
4,,,,,,
`
    const original = await read(csv)
    const again = await readSources([{ path: await converted(fileOf(csv), 'xml', codec) }])
    expect([again.names, again.types, again.cells]).toEqual([original.names, original.types, original.cells])
  })

  test('Python finds nested and repeated elements, under legal names', async () => {
    const fields = fieldsOf({
      '1 a': TEXT,
      tags: list(TEXT),
      grid: list(list(SMALL)),
      m: { kind: 'map', key: TEXT, value: list(SMALL) },
      s: struct({ "it's": SMALL, l: list(struct({ x: SMALL })) }),
    })
    const columns = [
      ['<&>\r\n\t\x7f\x85', null],
      [['a', null, ''], []],
      [[[1, 2], []], null],
      [[['k', [3, 4]]], null],
      [[5, [[6], [null]]], null],
    ]
    // prettier-ignore
    expect(parsedRows(await converted(await parquetOfTable({ fields, columns }), 'xml'))).toEqual([
      [
        ['_1_a', '<&>\r\n\t\x7f\x85'],
        ['tags', 'a'], ['tags', null], ['tags', ''],
        ['grid', [['item', '1'], ['item', '2']]], ['grid', ''],
        ['m', [['key', 'k'], ['value', '3'], ['value', '4']]],
        ['s', [['it_s', '5'], ['l', [['x', '6']]], ['l', '']]],
      ],
      '',
    ])
  })

  test('a table with no rows is still a document', async () => {
    expect(parsedRows(await converted(fileOf('a,b\n'), 'xml'))).toEqual([])
  })

  test('names are distinct, legal ones stay, and every character gives one that Python takes', () => {
    expect(elementNames(['a b', 'a_b', '', 'x:y', 'größe', '名前', 'ș'])).toEqual([
      'a_b_2',
      'a_b',
      '_',
      'x_y',
      'größe',
      '名前',
      '_x0219_',
    ])
    const names = elementNames(range(0x10100, (code) => String.fromCodePoint(code).toWellFormed()))
    expect(parsedRows(fileOf(`<rows>${names.map((name) => `<${name}/>`).join('')}</rows>`))).toHaveLength(
      names.length,
    )
  })
})

describe('the types that only typed sources have', () => {
  const bytes = Buffer.from('a\\x41"\0\xff', 'latin1')
  const SPELLED = 'a\\x5Cx41\\x22\\x00\\xFF'
  const table = {
    fields: fieldsOf({
      bytes: BYTES,
      time: { kind: 'time', unit: 'ns' },
      unsigned: { kind: 'integer', bits: 64, unsigned: true },
      share: { kind: 'decimal', precision: 2, scale: 2 },
      m: { kind: 'map', key: struct({ a: TEXT }), value: struct({ b: BYTES }) },
    }),
    columns: [[bytes], [86_399_999_999_999n], [2n ** 64n - 1n], [-5n], [[[['x, y'], [bytes]]]]],
  }
  const scalars = [SPELLED, '23:59:59.999999999', '18446744073709551615', '-0.05']
  const map = { '{"a":"x, y"}': { b: SPELLED } }

  test.each(['csv', 'tsv'])('keep every digit and byte in %s', async (format) => {
    const path = await converted(await parquetOfTable(table), format)
    const code = `import csv; print(json.dumps(list(csv.reader(open(sys.argv[1]), delimiter=sys.argv[2]))[1]))`
    expect(python(code, path, format === 'csv' ? ',' : '\t')).toEqual([...scalars, JSON.stringify(map)])
  })

  test.each(['json', 'jsonl'])('keep every digit and byte in %s', async (format) => {
    const json = readFileSync(await converted(await parquetOfTable(table), format), 'utf8')
    const [row] = [
      JSON.parse(json, (_, value, { source }) => (typeof value === 'number' ? source : value)),
    ].flat()
    expect(Object.values(row)).toEqual([...scalars, map])
  })

  test('keep every digit and byte in xml', async () => {
    const [row] = parsedRows(await converted(await parquetOfTable(table), 'xml'))
    // prettier-ignore
    expect(row.map(([, value]) => value)).toEqual([...scalars, [['key', [['a', 'x, y']]], ['value', [['b', SPELLED]]]]])
  })
})

test.each([
  [{ format: 'csv' }, ['s: Bytes', 's: Nested', 'at: Times']],
  [{ format: 'tsv', forSpreadsheets: true }, ['=a: Its', '=a! Text', 's: Bytes', 's: Nested', 'at: Times']],
  [{ format: 'jsonl' }, ['s: Bytes', 'at: Times', 'at: JSON', 'f: JSON']],
  [{ format: 'xml' }, [': XML', '=a: It', 's: Bytes', 's: Fields', 's! Each', 'at: Times']],
])('caveats for %j', (output, expected) => {
  const fields = fieldsOf({
    n: SMALL,
    '=a': TEXT,
    s: struct({ 'b c': list(BYTES) }),
    at: { kind: 'timestamp', unit: 'us', zone: 'Europe/Paris' },
    f: { kind: 'float', bits: 64 },
  })
  const gist = ({ column = '', level, message }) =>
    `${column}${level === 'lossy' ? '!' : ':'} ${message.split(' ')[0]}`
  expect(textCaveats(fields, output).map(gist)).toEqual(expected)
})
