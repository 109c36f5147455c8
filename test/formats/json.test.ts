import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { LIMITS } from '../../src/contract/limits.ts'
import { threadPool } from '../../src/engine/threads/pool.ts'
import { failureOf, fileOf, pyarrow, range, read, readSources } from '../engine/helpers.ts'

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
const messages = (table) => table.notices.map(({ message }) => message)
const schemaOf = (table) =>
  pyarrow('print(json.dumps([str(field.type) for field in pq.read_schema(sys.argv[1])]))', table.path)
const rowsOf = (table) =>
  pyarrow('print(json.dumps(pq.read_table(sys.argv[1]).to_pylist(), default=str))', table.path)

describe('layouts', () => {
  const records = range(40, (id) => ({ id, name: `n${id}`, tags: [{ id, at: '},{"id":' }] }))
  const items = records.map((record) => JSON.stringify(record))
  const utf16 = Buffer.from(`\ufeff${lines(...records)}`, 'utf16le')

  test.each([
    ['JSON Lines', lines(...records), '.'],
    ['CRLF, empty lines and no last line end', `\r\n${items.join('\r\n\r\n')}`, '.'],
    ['CR', items.join('\r'), '.'],
    ['lines that end in commas', items.join(',\n'), '.'],
    ['a text sequence', items.map((item) => `\x1e${item}\n`).join(''), '.'],
    ['concatenated values', items.join(''), '.'],
    ['pretty-printed values', records.map((record) => JSON.stringify(record, null, 2)).join('\n'), '.'],
    ['an array', JSON.stringify(records), '[]'],
    ['a pretty-printed array', JSON.stringify(records, null, '\t'), '[]'],
    ['an array with a record on each line', `[\n${items.join(',\n')}\n]\n`, '[]'],
    ['an array on each line', lines(records.slice(0, 9), records.slice(9)), '[]'],
    ['records under a key', JSON.stringify({ n: 40, 'a/b': { list: records }, next: null }), 'a~1b/list'],
    ['the same, pretty-printed', JSON.stringify({ meta: { a: [1] }, list: records }, null, 1), 'list'],
    ['a comment above', `// exported today\n${JSON.stringify({ list: records }, null, 1)}`, 'list'],
    ['a byte-order mark', `\ufeff${lines(...records)}`, '.'],
    ['UTF-16', utf16, '.'],
    ['UTF-16, big-endian', Buffer.from(utf16).swap16(), '.'],
    ['gzip', gzipSync(lines(...records)), '.'],
  ])('%s', async (_, content, recordPath) => {
    for (const chunkBytes of [undefined, 97, 400]) {
      const table = await read(content, {}, { chunkBytes })
      expect(table.layout).toMatchObject({ format: 'json', settings: { recordPath, nested: true } })
      expect(table.types).toEqual(['integer', 'text', 'list of nested'])
      expect(table.cells).toEqual(records.map(({ id, name, tags }) => [`${id}`, name, JSON.stringify(tags)]))
      expect(table.rows.setAside).toBe(0)
    }
  })

  test('tells of what lies beside the records, and offers it', async () => {
    const content = JSON.stringify({ total: 40, errors: [{ code: 1 }, { code: 2 }], list: records })
    const table = await read(content)
    expect(table.layout.recordPaths).toEqual(['errors', '.'])
    expect(table.notices).toMatchObject([
      { message: 'What lies beside the records is not read.', examples: ['total', 'errors'] },
      {
        message: 'Skipped 2 items of errors, outside the records.',
        choices: [{ change: { recordPath: 'errors' } }],
      },
    ])
    expect((await read(content, { recordPath: 'errors' })).cells).toEqual([['1'], ['2']])
    expect((await read(content, { recordPath: '.' })).names).toEqual(['total', 'errors', 'list'])
    expect((await read(content, { recordPath: 'list/tags' })).rows.kept).toBe(40)
    expect(await failureOf(read(content, { recordPath: 'rows' }))).toMatchObject({
      message: 'input.txt: There are no records at rows.',
      advice: 'Choose another record path, such as list.',
    })
  })

  test('finds the main table after a smaller one that fills the head', async () => {
    const users = range(1100, (id) => ({ id, text: 'x'.repeat(4000) }))
    const table = await read(JSON.stringify({ users, events: range(3000, (at) => ({ at })) }))
    expect([table.layout.settings.recordPath, table.rows.kept]).toEqual(['events', 3000])
  })

  test('long records on lines are records, and one small object is one', async () => {
    const long = { id: 1, parts: range(30_000, (part) => ({ part })) }
    expect((await read(lines(long, long))).names).toEqual(['id', 'parts'])
    expect((await read('{"id": 1, "name": "somebody", "roles": [{"a": 1}]}')).rows.kept).toBe(1)
  })

  test.each([
    ['page.json', '{"total": 1, "next_page": null, "items": [{"a": 1}]}', 'items'],
    ['order.json', '{"id": 1, "items": [{"a": 1}]}', '.'],
    ['order.json', '{"id": 1, "items": [{"a": 1}, {"a": 2}, {"a": 3}, {"a": 4}]}', 'items'],
    ['order.jsonl', '{"id": 1, "items": [{"a": 1}, {"a": 2}, {"a": 3}, {"a": 4}]}', '.'],
  ])('%s of %s has its records at %s', async (name, content, recordPath) => {
    expect((await readSources([{ path: fileOf(content, name) }])).layout.settings.recordPath).toBe(recordPath)
  })

  test('brackets in strings do not mislead the cuts', async () => {
    const rows = range(9, (id) => [id, '['.repeat(150)])
    expect((await read(JSON.stringify(rows), {}, { chunkBytes: 250 })).rows.kept).toBe(9)
  })

  test('records under their ids', async () => {
    const users = Object.fromEntries(range(60, (id) => [`u${id}`, { key: id }]))
    const table = await read(JSON.stringify({ users }), {}, { chunkBytes: 200 })
    expect([table.layout.settings.recordPath, table.names]).toEqual(['users/*', ['key', 'key_2']])
    expect(table.cells).toEqual(range(60, (id) => [`u${id}`, `${id}`]))
  })

  test.each([
    [
      '[[1,"a"],[2,null],[3,"c",true],[4,"d"]]',
      ['column_1', 'column_2', 'column_3'],
      ['integer', 'text', 'boolean'],
    ],
    ['[1,"a"]\n[2,"b"]\n', ['column_1', 'column_2'], ['integer', 'text']],
    ['[[1],[2,3],[]]', ['value'], ['list of integer']],
    ['[1.5, null, -2]', ['value'], ['float']],
    ['["a"]', ['value'], ['text']],
  ])('%s', async (content, names, types) => {
    expect(await read(content)).toMatchObject({ names, types, rows: { setAside: 0 } })
  })

  test.each([
    '[Id],[Name]\n1,a\n',
    '[1],[2]\n1,a\n',
    '{id},name\n1,a\n',
    '[2021-03-04] a,b\n[2021-03-05] c,d\n',
  ])('%j is delimited text', async (content) => expect((await read(content)).layout.format).toBe('delimited'))
})

describe('values', () => {
  test.each([
    ['1, -2, null', 'integer', ['1', '-2', null]],
    ['1, 12.5, 1e3', 'float', ['1.0', '12.5', '1000.0']],
    ['9007199254740993, 1', 'integer', ['9007199254740993', '1']],
    ['12345678901234567891, 1', 'decimal(38,0)', ['12345678901234567891', '1']],
    ['0.1234567890123456789012', 'decimal(38,22)', ['0.1234567890123456789012']],
    [`${'9'.repeat(50)}, 1e999`, 'text', ['9'.repeat(50), '1e999']],
    ['NaN, Infinity, -Infinity', 'float', ['nan', 'inf', '-inf']],
    ['true, false', 'boolean', ['true', 'false']],
    ['"123", "4"', 'text', ['123', '4']],
    ['"true"', 'text', ['true']],
    ['"", null, " "', 'text', ['', null, ' ']],
    ['"NA", "null"', 'text', ['NA', 'null']],
    ['1, "NA", 2.50, true, ""', 'text', ['1', 'NA', '2.50', 'true', '']],
    ['"2021-03-04", null', 'date', ['2021-03-04', null]],
    ['"2021-03-04", ""', 'text', ['2021-03-04', '']],
    ['"2021-03-04T05:06:07.5+01:00"', 'instant', ['2021-03-04 04:06:07.5+00']],
    ['null', 'empty', [null]],
    [String.raw`"\"\\\/\b\f\n\r\t\u0000\u00e9\u20AC\ud83d\ude00é"`, 'text', ['"\\/\b\f\n\r\t\0é€😀é']],
    ['{ }, null', 'text', ['{}', null]],
    ['"a \\" b", { "b" : [1.50, "c d"] }, 7, null', 'text', ['"a \\" b"', '{"b":[1.50,"c d"]}', '7', null]],
  ])('%s', async (values, type, cells) => {
    const content = values.split(/(?<!\[1\.50), /).map((value) => `{"v": ${value}}\n`)
    const table = await read(content.join(''))
    expect([table.types, table.column('v')]).toEqual([[type], cells])
  })

  test('half of a surrogate pair is kept as written, and a repeated key keeps its last value', async () => {
    const table = await read(
      '{"a":"x\\ud83d","b":{"c":[1]},"b":2}\n{"a":"\\ude00\\ud83d\\ude00","b":3,"b":null}\n',
    )
    expect(table.cells).toEqual([
      ['x\\ud83d', '2'],
      ['\\ude00😀', null],
    ])
    expect(table.notices).toMatchObject([
      {
        message: expect.stringContaining('In 2 records, an object has a key twice'),
        examples: ['line 1', 'line 2'],
      },
      { message: expect.stringContaining('half of a character') },
    ])
  })

  test('odd keys', async () => {
    const odd = { a: 1, A: 2, '': 3, 'a.b': 4, '"[]#null': 5, 'x\0\n': 6, ['__proto__']: 7 }
    const table = await read(`${lines({ ...odd, inner: odd })}{"\\u0061":8}`)
    const names = ['a', 'A_2', 'unnamed', 'a.b', '"[]#null', 'x \n', '__proto__']
    expect(table.names).toEqual([...names, 'inner'])
    expect(Object.keys(JSON.parse(table.column('inner')[0]))).toEqual(names)
    expect(table.column('a')).toEqual(['1', '8'])
  })

  test('a code page', async () => {
    const content = Buffer.from(lines({ café: 'déjà vu', o: { é: 'à' } }, { o: 1 }), 'latin1')
    const table = await read(content, { encoding: 'windows-1252' })
    expect([table.names, table.cells[0]]).toEqual([
      ['café', 'o'],
      ['déjà vu', '{"é":"à"}'],
    ])
  })

  test('options go by the way to a field', async () => {
    const content = lines(
      { n: '1', user: { age: '7', secret: 'hidden-word', pets: [{ born: 'x' }] }, raw: { a: 1 } },
      { n: '', user: { age: 'old', secret: 'hidden-word' }, raw: { a: 2 } },
    )
    const table = await read(content, {
      columns: {
        n: { readAs: 'integer' },
        'user.age': { readAs: 'integer', misfits: 'missing' },
        'user.secret': { leaveOut: true },
        'user.pets': { leaveOut: true },
        raw: { readAs: 'text' },
      },
    })
    expect(table.cells).toEqual([
      ['1', '{"age":7}', '{"a":1}'],
      [null, '{"age":null}', '{"a":2}'],
    ])
    expect(messages(table).join(' ')).not.toContain('There is no column')
    expect(messages(await read(content, { columns: { user: { readAs: 'date' } } }))).toContainEqual(
      expect.stringContaining('user has fields'),
    )
    const strict = await read(content, {
      columns: { 'user.pets.born': { readAs: 'date', misfits: 'set-aside' } },
    })
    expect(strict.setAside).toMatchObject([{ line: 1, reason: expect.stringContaining('user.pets.born') }])
  })

  test('offers to convert numbers in quotes', async () => {
    const content = lines({ price: '1.50' }, { price: '2' })
    const [{ choices }] = (await read(content)).notices
    expect((await read(content, choices[0].change)).column('price')).toEqual(['1.5', '2.0'])
  })
})

describe('nested values', () => {
  const records = [
    {
      user: { id: 1, seen: '2021-03-04' },
      tags: ['a', null],
      items: [{ sku: 'x', sizes: [[1], [], null] }, null, {}],
    },
    { user: null, tags: [], items: null },
    { user: {}, items: [] },
    { user: { id: 9, more: { deep: [true] } }, tags: null, items: [{ price: 1.5 }] },
  ]
  const item = (fields) => ({ sku: null, sizes: null, price: null, ...fields })

  test.each([undefined, 1, 150])(
    'are structs and lists to pyarrow, in chunks of %s bytes',
    async (chunkBytes) => {
      const table = await read(lines(...records), {}, { chunkBytes })
      expect(schemaOf(table)).toEqual([
        'struct<id: int64, seen: date32[day], more: struct<deep: list<element: bool>>>',
        'list<element: string>',
        'list<element: struct<sku: string, sizes: list<element: list<element: int64>>, price: double>>',
      ])
      expect(rowsOf(table)).toEqual([
        {
          user: { id: 1, seen: '2021-03-04', more: null },
          tags: ['a', null],
          items: [item({ sku: 'x', sizes: [[1], [], null] }), null, item({})],
        },
        { user: null, tags: [], items: null },
        { user: { id: null, seen: null, more: null }, tags: null, items: [] },
        { user: { id: 9, seen: null, more: { deep: [true] } }, tags: null, items: [item({ price: 1.5 })] },
      ])
    },
  )

  test('are flattened on request, with lists that line up', async () => {
    const table = await read(lines(...records), { nested: false }, { chunkBytes: 1 })
    expect(table.names).toEqual([
      'user_id',
      'user_seen',
      'user_more_deep',
      'tags',
      'items_sku',
      'items_sizes',
      'items_price',
    ])
    expect(table.column('items_price')).toEqual(['[null,null,null]', null, '[]', '[1.5]'])
    expect(table.layout.settings.nested).toBe(false)
  })

  test('show in the preview', async () => {
    let preview
    await read(lines(...records), {}, { onPreview: (shown) => (preview = shown) })
    expect(preview.columns.map(({ type }) => type.kind)).toEqual(['nested', 'text', 'nested'])
    expect(preview.rows[1]).toEqual([null, '[]', null])
    expect(JSON.parse(preview.rows[0][2])).toEqual([
      item({ sku: 'x', sizes: [[1], [], null] }),
      null,
      item({}),
    ])
  })

  test.each([undefined, 3000])(
    'an object whose keys are data is JSON text, in chunks of %s bytes',
    async (chunkBytes) => {
      const counts = range(600, (row) => ({ [`a${row}`]: 1, [`b${row}`]: { c: row } }))
      const table = await read(lines(...counts.map((each) => ({ id: 1, counts: each }))), {}, { chunkBytes })
      expect(table.column('counts')).toEqual(counts.map((each) => JSON.stringify(each)))
      expect(messages(table)).toEqual([expect.stringContaining('kept as JSON text')])
    },
  )

  test('so is one with many keys that hold objects, which would pass the limit on columns', async () => {
    const fields = Object.fromEntries(range(40, (field) => [`f${field}`, field]))
    const content = lines(...range(300, (row) => ({ byId: { [`id${row}`]: fields } })))
    for (const chunkBytes of [undefined, 9000])
      expect((await read(content, {}, { chunkBytes })).types).toEqual(['text'])
  })

  test.each([
    ['[', ']'],
    ['{"a":', '}'],
  ])('may nest to the limit, as %s%s', async (open, close) => {
    const nest = (depth) => `${open.repeat(depth - 1)}1${close.repeat(depth - 1)}`
    const table = await read(`{"v":${nest(LIMITS.nesting)}}\n{"v":null}\n`)
    expect(table.cells[0][0].replace(/\\|"(?=[[{])|(?<=[\]}])"/g, '')).toBe(nest(LIMITS.nesting))
    expect(pyarrow('print(pq.read_table(sys.argv[1]).num_rows)', table.path)).toBe(2)
    expect(await failureOf(read(`{"v":${nest(LIMITS.nesting + 1)}}\n{}\n`))).toMatchObject({ kind: 'limit' })
  })

  test('too many columns are refused', async () => {
    const failure = await failureOf(read(lines(...range(LIMITS.columns + 1, (key) => ({ [`k${key}`]: 1 })))))
    expect(failure.message).toContain('10,000 columns')
  })
})

describe('records that do not parse', () => {
  test.each([
    ['{"a":2,"late":{"b":[1', 'cut short'],
    ['{"a":2,"b":', 'cut short'],
    ['{"a":"open', 'cut short'],
    ["{'a':2}", 'double quotes'],
    ['{"a":2,}', 'key is missing'],
    ['{"a":02}', 'number'],
    ['{"a":2.}', 'number'],
    ['{"a":True}', '“True” is no JSON value'],
    ['{"a":"\\x"}', 'escape'],
    ['{"a":"\t"}', 'control character'],
    ['{"a":{"b":2}},"c":3}', 'Other text'],
    ['[INFO] started', '“INFO”'],
    ['404 not found', 'Other text'],
    ['[1,2]', 'not an object'],
  ])('the line %s is set aside', async (text, reason) => {
    for (const chunkBytes of [undefined, 1, 20]) {
      const table = await read(`{"a":1}\n${text}\r\n{"a":3}\n{"a":4}\n`, {}, { chunkBytes })
      expect(table.cells).toEqual([['1'], ['3'], ['4']])
      expect(table.setAside).toMatchObject([{ line: 2, text, reason: expect.stringContaining(reason) }])
    }
  })

  test('so are a first and a last line that are cut off, and bytes that are not UTF-8', async () => {
    const good = lines(...range(30, () => ({ a: 'é' })))
    const table = await read(
      Buffer.concat([Buffer.from(`x"}\n${good}{"`), Buffer.of(0xff), Buffer.from('":1}\n{"a":')]),
    )
    expect([table.names, table.rows.kept]).toEqual([['a'], 30])
    expect(table.setAside.map(({ line, text }) => [line, text])).toEqual([
      [1, 'x"}'],
      [32, '{"\\xff":1}'],
      [33, '{"a":'],
    ])
  })

  test.each([
    ['a bad word', (text) => text.replace('"two"', 'two')],
    ['a lost quote', (text) => text.replace('"two"', '"two')],
    ['a lost brace', (text) => text.replace(/"two"\s*\}/, '"two"')],
    ['a lost comma', (text) => text.replace('2,', '2')],
  ])('%s in an array costs one record', async (_, damage) => {
    const records = ['one', 'two', 'three'].map((b, index) => ({ a: index + 1, b }))
    const texts = [records, { data: records }].flatMap((all) => [
      JSON.stringify(all),
      JSON.stringify(all, null, 2),
    ])
    for (const text of [...texts, `[\n${records.map((record) => JSON.stringify(record)).join(',\n')}\n]`]) {
      for (const chunkBytes of [undefined, 7]) {
        const table = await read(damage(text), {}, { chunkBytes })
        expect([table.column('b'), table.rows.setAside], text).toEqual([['one', 'three'], 1])
        expect(table.setAside[0].text).toContain('two')
      }
    }
  })

  test.each(['[{"a":1},\n{"a":2}', '[{"a":1},\n{"a":', '{"data":[{"a":1},{"a":2}]\n'])(
    '%j is cut short',
    async (text) => {
      expect(await failureOf(read(text))).toMatchObject({
        kind: 'damaged',
        message: expect.stringContaining('line 2'),
      })
    },
  )

  test('any number of them', async () => {
    const table = await read(`${lines({ a: 1 }, { a: 2 })}${'oops\n'.repeat(45_000)}${lines({ a: 3 })}`)
    expect(table.rows).toEqual({ read: 45_003, kept: 3, setAside: 45_000 })
  })

  test('an empty array is empty', async () => {
    expect((await failureOf(read('[]'))).message).toContain('It is empty')
  })
})

describe('XML that stays nested', () => {
  const xml = `<shop>
    <order id="1"><note>plain</note><item sku="a"><size>1</size></item></order>
    <order id="2"><buyer/></order>
    <order><note lang="de">hallo</note><item sku="b">two<size>2</size><size>3</size></item><item/>
      <buyer><name>Ann &amp; Bo</name></buyer></order>
  </shop>`

  test.each([undefined, 1, 90])('has the shape of its records, in chunks of %s bytes', async (chunkBytes) => {
    const table = await read(xml, { nested: true }, { chunkBytes })
    expect(table.layout.settings.nested).toBe(true)
    expect(rowsOf(table)).toEqual([
      {
        '@id': 1,
        note: { '#text': 'plain', '@lang': null },
        item: [{ '@sku': 'a', size: [1], '#text': null }],
        buyer: null,
      },
      { '@id': 2, note: null, item: null, buyer: { name: null } },
      {
        '@id': null,
        note: { '#text': 'hallo', '@lang': 'de' },
        item: [
          { '@sku': 'b', size: [2, 3], '#text': 'two' },
          { '@sku': null, size: null, '#text': '' },
        ],
        buyer: { name: 'Ann & Bo' },
      },
    ])
  })

  test('cannot also give a row for each child', async () => {
    expect((await failureOf(read(xml, { nested: true, rowElement: 'item' }))).kind).toBe('usage')
  })
})

describe('several files', () => {
  const filesOf = (...contents) =>
    contents.map((content, place) => ({ path: fileOf(content), name: `${place}.json` }))
  const groupCount = (table) => pyarrow('print(pq.ParquetFile(sys.argv[1]).num_row_groups)', table.path)

  test('small ones share row groups, and keep their own lines', async () => {
    const contents = range(300, (id) =>
      id === 7 ? '{"id":7}\n{"id":' : lines({ id, o: { [`k${id % 3}`]: id } }),
    )
    const table = await readSources(filesOf(...contents), { fileColumn: true })
    expect(groupCount(table)).toBe(1)
    expect(table.column('source_file')).toEqual(range(300, (id) => `${id}.json`))
    expect(table.column('o')[299]).toBe('{"k0":null,"k1":null,"k2":299}')
    expect(table.setAside).toMatchObject([{ file: '7.json', line: 2, reason: 'It is cut short.' }])
  })

  test('pages follow the first, also when they are empty', async () => {
    const pages = [[{ a: 1 }, { a: 2 }, { a: 3 }], [], [{ a: 4 }]].map((list) => JSON.stringify({ list }))
    const table = await readSources(filesOf(...pages, '', '[{"a":5}]', lines({ a: 6 }, { a: 7 })))
    expect(table.column('a')).toEqual(range(7, (index) => `${index + 1}`))
  })

  test('an update adds a field without reading the stored files, and reads them again for a new shape', async () => {
    const files = filesOf(
      lines({ o: { a: 1 }, list: [{ a: 1 }, null, {}] }, { o: null, list: [] }),
      lines({ o: { b: { c: [1] } }, list: [{ b: 'x' }] }, {}),
      lines({ o: 5 }, {}),
    )
    const first = await readSources(files.slice(0, 1), {}, { donors: [] })
    const second = await readSources(files.slice(0, 2), {}, { donors: [first.folder] })
    expect(messages(second)[0]).toBe('Read 1 new file. The rows of 1 file were stored already.')
    expect(rowsOf(second)).toEqual(rowsOf(await readSources(files.slice(0, 2))))
    const third = await readSources(files, {}, { donors: [second.folder] })
    expect(messages(third)[0]).toBe('o became JSON text, so 2 earlier files were read again.')
    expect(third.column('o')).toEqual(['{"a":1}', null, '{"b":{"c":[1]}}', null, '5', null])
  })

  test('an update that loses a file loses its columns', async () => {
    const files = filesOf(
      lines({ a: 1, o: { x: 1 } }, {}),
      lines({ a: 2, o: { y: [1] }, b: {} }, {}),
      lines({ o: {} }, {}),
    )
    const first = await readSources(files, {}, { donors: [] })
    const second = await readSources([files[0], files[2]], {}, { donors: [first.folder] })
    expect(messages(second)[0]).toContain('No file had to be read.')
    expect(second.column('o')).toEqual(['{"x":1}', null, '{"x":null}', null])
    expect(second.names).toEqual(['a', 'o'])
  })

  test('threads give what one gives, also when chunks at hand disagree on a shape', async () => {
    const records = range(3000, (id) => ({ id, v: id < 40 ? id : [id], o: { [`k${id >> 9}`]: [{ id }] } }))
    const pool = threadPool(2)
    const cut = await read(JSON.stringify(records), {}, { pool, chunkBytes: 1500 }).finally(() =>
      pool.close(),
    )
    expect(cut.cells).toEqual((await read(lines(...records))).cells)
  })

  test('JSON does not merge with delimited text', async () => {
    const failure = await failureOf(readSources(filesOf('a,b\n1,2\n', lines({ a: 1 }))))
    expect(failure.message).toBe('1.json: JSON and delimited text cannot be merged.')
  })
})
