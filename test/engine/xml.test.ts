import * as fc from 'fast-check'
import { parser } from 'sax'
import { describe, expect, test } from 'vitest'
import { failureOf, fileOf, range, read, readSources } from './helpers.ts'

const records = (table) =>
  table.cells.map((row) => Object.fromEntries(table.names.map((name, index) => [name, row[index]])))

describe.each([undefined, 1, 23])('in chunks of %s', (chunkBytes) => {
  const readXml = (xml, options = {}) => read(xml, options, { chunkBytes })

  test('a flat row keeps bare names, and a column first seen last still appears', async () => {
    const table = await readXml(
      `<?xml version="1.0"?>\n<posts>\n<row Id="1" N="" T=""/><row Id='2' N="5" />\n<row Late="x" Id = "3"></row></posts>`,
    )
    expect(table.layout.settings.recordPath).toBe('posts/row')
    expect(records(table)).toEqual([
      { Id: '1', N: null, T: '', Late: null },
      { Id: '2', N: '5', T: null, Late: null },
      { Id: '3', N: null, T: null, Late: 'x' },
    ])
  })

  test('nesting flattens', async () => {
    const table = await readXml(`<wiki><info><n>x</n></info>
      <page id="1"><redirect title="A"/><revision><contributor><id>7</id></contributor><text>a</text></revision></page>
      <page id="2"><revision><contributor deleted="y"/><minor/><text bytes="0"/></revision></page></wiki>`)
    expect(records(table)).toEqual([
      {
        '@id': '1',
        'redirect_@title': 'A',
        revision_contributor_id: '7',
        'revision_text_#text': 'a',
        'revision_contributor_@deleted': null,
        revision_minor: null,
        'revision_text_@bytes': null,
      },
      {
        '@id': '2',
        'redirect_@title': null,
        revision_contributor_id: null,
        'revision_text_#text': '',
        'revision_contributor_@deleted': 'y',
        revision_minor: '',
        'revision_text_@bytes': '0',
      },
    ])
    expect(table.notices).toMatchObject([{ message: 'Skipped 1 <wiki/info> element, outside the records.' }])
  })

  test('repeated children become lists that line up', async () => {
    const table = await readXml(
      '<d><p><r><a>1</a></r></p><p><t>x</t></p><p><r><b>u</b><b>v</b></r><r><a>2</a></r></p></d>',
    )
    expect(table.types).toEqual(['list of integer', 'text', 'list of list of text'])
    expect(table.cells).toEqual([
      ['[1]', null, null],
      [null, 'x', null],
      ['[null,2]', null, '[["u","v"],null]'],
    ])
  })

  test('comments, CDATA, namespaces, entities and control characters are read whole', async () => {
    const table =
      await readXml(`<!-- <r> --><!DOCTYPE d [<!-- ' --><!ENTITY co "A &amp; &b;"><!ENTITY b 'B>'><!ENTITY out SYSTEM "outside.txt">]>
      <d xmlns:x="u"><r xmlns="v"><x:t k="a\tb&#xA;&#x0E;">&co;&#x00;&#233;&#xD83D;&#xDE00;<![CDATA[<r>&lt;]]><!-- <r> -->\r\n&out; AT&T</x:t></r><!-- <r> --><r><x:t>a<b>c</b>d</x:t></r></d>`)
    expect(records(table)).toEqual([
      { 'x:t_@k': 'a b\n\x0e', 'x:t_#text': 'A & B>\0é😀<r>&lt;\n&out; AT&T', 'x:t_b': null },
      { 'x:t_@k': null, 'x:t_#text': 'ad', 'x:t_b': 'c' },
    ])
  })

  test('a record that does not parse is set aside, and leaves no column behind', async () => {
    const broken = [
      '<r a="2" z="cut',
      '<r a=3/>',
      '<r a="4" a="5"/>',
      '<r a="6"><y>1</x></r>',
      '<r a="8" z="cut',
    ]
    const table = await readXml(
      ['<d>', '<r a="1"/>', ...broken.slice(0, 1), '<r a="7"/>', ...broken.slice(1), '</d>'].join('\n'),
      { recordPath: 'd/r' },
    )
    expect(records(table)).toEqual([{ a: '1' }, { a: '7' }])
    expect(table.setAside.map(({ text }) => text)).toEqual(broken)
    expect(table.setAside.map(({ line }) => line)).toEqual([3, 5, 6, 7, 8])
  })

  test('the record path can be changed', async () => {
    const xml = '<d><g><i>1</i><i>2</i></g><g><i>3</i></g></d>'
    expect((await readXml(xml)).layout.recordPaths).toContain('d/g/i')
    expect((await readXml(xml, { recordPath: 'd/g/i' })).cells).toEqual([['1'], ['2'], ['3']])
    expect((await failureOf(readXml(xml, { recordPath: 'd/x' }))).message).toContain('no records at d/x')
  })

  test('a row element makes a row each, with the fields of its record', async () => {
    const xml =
      '<d><o n="a"><t>x</t><t>y</t><i><v>1</v></i><i><v>2</v><v>3</v></i></o><o n="b"/><o n="c"><i/><t>z</t></o></d>'
    const table = await readXml(xml, { recordPath: 'd/o', rowElement: 'i' })
    expect(records(table)).toEqual([
      { '@n': 'a', t: '["x","y"]', i_v: '[1]' },
      { '@n': 'a', t: '["x","y"]', i_v: '[2,3]' },
      { '@n': 'b', t: null, i_v: null },
      { '@n': 'c', t: '["z"]', i_v: null },
    ])
  })

  test("a site's tags become a list, however they are spelled", async () => {
    const rows = ['Tags="&lt;c#&gt;&lt;null&gt;"', 'Tags="|é|2014|"', '', 'Tags=""'].map(
      (tags, id) => `<row Id="${id}" PostTypeId="1" ${tags}/>`,
    )
    const table = await readXml(`<posts>${rows.join('')}</posts>`)
    expect(table.column('Tags')).toEqual(['["c#","null"]', '["é","2014"]', null, null])
  })

  test('a MediaWiki export has a row for each revision', async () => {
    const xml = `<mediawiki><siteinfo><sitename>S</sitename><namespaces><namespace key="0"/><namespace key="1">Talk</namespace></namespaces></siteinfo>
      <page><title>A</title><revision><minor/><text bytes="3">é&lt;</text></revision><revision><text bytes="0"/></revision></page>
      <page><title>B</title></page></mediawiki>`
    const table = await readXml(xml)
    expect(table.names).toEqual(['title', 'revision_text_@bytes', 'revision_text_#text', 'revision_minor'])
    expect(table.cells).toEqual([
      ['A', '3', 'é<', 'true'],
      ['A', '0', '', 'false'],
      ['B', null, null, null],
    ])
    expect([table.notices, table.layout.dump.namespaces]).toEqual([[], { 0: '', 1: 'Talk' }])
    const metadata = await readXml(xml, { metadataOnly: true })
    expect([metadata.names.includes('revision_text_#text'), metadata.column('revision_text_#bytes')]).toEqual(
      [false, ['3', '0', null]],
    )
  })

  test('options reach a column whose name is settled late', async () => {
    const table = await readXml('<d><r id="007"/><r id="8"/><r id="9"><n>1</n></r></d>', {
      columns: { '@id': { readAs: 'integer' } },
    })
    expect(table.column('@id')).toEqual(['7', '8', '9'])
  })

  test.each(['<d><r a="1"/><r a="2"/>', '<d><r a="1"/><r a="2"/><r a="3'])('%s is cut short', async (xml) => {
    expect(await failureOf(readXml(xml))).toMatchObject({
      kind: 'damaged',
      message: expect.stringMatching(/input.txt.*line 1.*cut short/),
    })
  })
})

test.each([
  ['<posts><row Id="1"/></posts>', 'posts/row'],
  [
    '<rss><channel><title>t</title><item><a>1</a></item><item><a>2</a></item></channel></rss>',
    'rss/channel/item',
  ],
  ['<row a="1"/>\n<row a="2"/>\n', 'row'],
  ['<note><to>A</to><from>B</from></note>', 'note'],
  ['<d><r><n>x</n><t>1</t><t>2</t></r></d>', 'd/r'],
])('the record of %s is %s', async (xml, path) => {
  expect((await read(xml)).layout.settings.recordPath).toBe(path)
})

test('a declared code page applies to names and values, but not to references', async () => {
  const table = await read(
    Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><d><é ü="ñ&#x416;"/><é ü="b"/></d>', 'latin1'),
    {},
    { chunkBytes: 20 },
  )
  expect([records(table), table.notices]).toEqual([[{ ü: 'ñЖ' }, { ü: 'b' }], []])
})

test.each([
  [
    'entities that multiply',
    `<!DOCTYPE d [<!ENTITY e0 "ha">${range(30, (n) => `<!ENTITY e${n + 1} "&e${n};&e${n};">`).join('')}]><d><r>&e30;</r></d>`,
    'entities',
  ],
  ['an entity that holds itself', '<!DOCTYPE d [<!ENTITY e "&e;">]><d><r>&e;</r></d>', 'entities'],
  [
    'one large entity used over and over',
    `<!DOCTYPE d [<!ENTITY e "${'x'.repeat(50_000)}">]><d><r>${'&e;'.repeat(9000)}</r></d>`,
    'entities',
  ],
  ['deep nesting', `<d><r>${'<a>'.repeat(102)}${'</a>'.repeat(102)}</r></d>`, '100 levels'],
  ['too many columns', `<d>${range(10_001, (n) => `<r a${n}="1"/>`).join('')}</d>`, '10,000 columns'],
])('refuses %s', async (_, xml, words) => {
  expect(await failureOf(read(xml))).toMatchObject({ kind: 'limit', message: expect.stringContaining(words) })
})

test('a page longer than the limit for a record is read, and its lines keep their numbers', async () => {
  const revision = (id) => `<revision><id>${id}</id><text>${'x'.repeat(100_000)}</text></revision>\n`
  const page = (title, ids) => `<page>\n<title>${title}</title>\n${ids.map(revision).join('')}</page>\n`
  const table = await read(
    `<mediawiki>\n${page('Long', range(1500))}${page('Next', [1500, 1501, 'TBD'])}</mediawiki>`,
    { metadataOnly: true },
  )
  expect(table.column('title')).toEqual([...range(1500, () => 'Long'), 'Next', 'Next', 'Next'])
  expect(table.column('revision_id').slice(0, -1)).toEqual(range(1502, String))
  expect(table.notices.at(-1).examples).toEqual(['line 1509: TBD'])
})

test('a small table at the start does not hide the main one', async () => {
  const table = await read(
    `<db><codes>${'<code v="1">some text here</code>'.repeat(9000)}</codes><orders>${'<order n="2"/>'.repeat(30_000)}</orders></db>`,
  )
  expect([table.layout.settings.recordPath, table.rows.kept]).toEqual(['db/orders/order', 30_000])
  expect(table.notices.at(-1)).toMatchObject({
    level: 'warning',
    choices: [{ change: { recordPath: 'db/codes/code' } }],
  })
})

test('attributes around the records are not lost unsaid', async () => {
  const xml = '<d><station name="a"><obs v="1"/><obs v="2"/></station></d>'
  const [{ choices }] = (await read(xml)).notices
  expect((await read(xml, choices[0].change)).cells).toEqual([
    ['a', '1'],
    ['a', '2'],
  ])
})

test('merged files share a record path, and an empty one adds no row', async () => {
  const files = [
    '<r/>',
    '<r><o id="1"><l s="a"/><l s="b"/></o></r>',
    '<r><o id="2"><l s="c"/></o><o id="3"/></r>',
    '<r></r>',
  ]
  const table = await readSources(files.map((xml) => ({ path: fileOf(xml) })))
  expect(table.cells).toEqual([
    ['1', '["a","b"]'],
    ['2', '["c"]'],
    ['3', null],
  ])
})

test('records that lack their end tags or comment ends are set aside, and the rest is read', async () => {
  const good = '<r><a>1</a></r>\n'
  const lacking = await read(
    `<d>${good.repeat(20_000)}${'<r><a>2</a>\n'.repeat(120)}${good.repeat(3000)}</d>`,
    {},
    { chunkBytes: 20_000 },
  )
  expect(lacking.rows).toEqual({ read: 23_120, kept: 23_000, setAside: 120 })
  const commented = await read(`<d>${good.repeat(3)}${'<r><!-- x</r>\n'.repeat(50_000)}</d>`, {
    recordPath: 'd/r',
  })
  expect(commented.rows).toEqual({ read: 50_003, kept: 3, setAside: 50_000 })
})

describe('against sax', () => {
  const pieces = ['a', 'x y', 'é', '😀', '&lt;', '&gt;', '&amp;', '&quot;', '&apos;', '&#xA;', '&#65;', '>']
  const text = (more) =>
    fc.array(fc.constantFrom(...pieces, ...more), { maxLength: 5 }).map((parts) => parts.join(''))
  const content = text(['\n', '"', '<![CDATA[<r> &amp;]]>', 'a<!-- <r k="1"/> -->', 'a<?pi <r> ?>'])
  const attributes = fc.dictionary(fc.constantFrom('k', 'kk', 'x:k'), text([]), { maxKeys: 2 }).map((all) =>
    Object.entries(all)
      .map(([name, value]) => ` ${name}="${value}"`)
      .join(''),
  )
  const element = (names, depth) =>
    fc
      .tuple(
        fc.constantFrom(...names),
        attributes,
        depth === 0
          ? content
          : fc.oneof(
              content,
              fc.array(element(['a', 'ab', 'r'], depth - 1), { maxLength: 3 }).map((all) => all.join('\n ')),
            ),
      )
      .map(([name, attributes, inner]) =>
        inner ? `<${name}${attributes}>${inner}</${name}>` : `<${name}${attributes}/>`,
      )
  const documents = (maxLength) =>
    fc
      .array(element(['r'], 2), { maxLength, size: 'max' })
      .map((all) => `<d>\n<r k="first"><z>z</z></r>${all.join('\n')}</d>`)

  /** Every value of every record, in order, by column. An element that has children has no text. */
  function valuesBySax(xml) {
    const [sax, rows, open] = [parser(true), [], []]
    const add = (last, value) =>
      (rows.at(-1)[[...open.slice(2).map(({ name }) => name), last].join('_')] ??= []).push(value)
    sax.onopentag = ({ name, attributes }) => {
      if (open.length > 0) open.at(-1).hasChildren = true
      if (open.push({ name, text: '' }) === 2) rows.push({})
      for (const [key, value] of Object.entries(attributes)) add(`@${key}`, value)
    }
    sax.ontext = sax.oncdata = (text) => void (open.length > 0 && (open.at(-1).text += text))
    sax.onclosetag = () => {
      if (open.length > 1 && !open.at(-1).hasChildren) add('#text', open.at(-1).text)
      open.pop()
    }
    sax.write(xml).close()
    return rows
  }

  async function compare(xml, chunkBytes) {
    const table = await read(xml, { recordPath: 'd/r' }, { chunkBytes })
    const keyOf = (name) => (/[@#]/.test(name) ? name : `${name}_#text`)
    const listed = (cell, type) =>
      (type.startsWith('list') ? [JSON.parse(cell)].flat(Infinity) : [cell]).filter((value) => value !== null)
    const actual = table.cells.map((row) =>
      Object.fromEntries(
        row
          .map((cell, index) => [keyOf(table.names[index]), listed(cell, table.types[index])])
          .filter(([, values]) => values.length > 0),
      ),
    )
    // An element that holds only attributes or children gets no column for its empty text.
    const kept = new Set(table.names.map(keyOf))
    const expected = valuesBySax(xml).map((row) =>
      Object.fromEntries(
        Object.entries(row).filter(
          ([key, values]) => kept.has(key) || key.includes('@') || values.some((value) => value.trim()),
        ),
      ),
    )
    expect(actual).toEqual(expected)
  }

  test('at every chunk size', () =>
    fc.assert(
      fc.asyncProperty(documents(2), async (xml) => {
        for (let chunkBytes = 1; chunkBytes <= Buffer.byteLength(xml); chunkBytes++)
          await compare(xml, chunkBytes)
      }),
      { seed: 1, numRuns: 5 },
    ))

  test('on longer documents', () =>
    fc.assert(fc.asyncProperty(documents(30), fc.integer({ min: 50, max: 4000 }), compare), {
      seed: 2,
      numRuns: 60,
    }))
})

test('thousands of names between the records are all counted, in few notices', async () => {
  const pairs = range(3000).map((row) => `<row a="${row}"/><k${row}><x/></k${row}>`)
  const table = await read(`<rows>${pairs.join('')}</rows>`, { recordPath: 'rows/row' })
  expect(table.cells.flat()).toEqual(pairs.map((_, row) => String(row)))
  expect(table.notices).toHaveLength(51)
  expect(table.notices.map(({ message }) => message)).toContain(
    'Skipped 2,950 elements of other names, outside the records.',
  )
})

test('in a code page, the end of a value is not completed by the one before', async () => {
  const rows = ['é&lt;', 'é&l', 'é&quot;', 'é&quo', '€'].map((text) => `<row v="${text}"/>`).join('')
  const xml = `<?xml version="1.0" encoding="windows-1252"?><rows>${rows.replace('€', '\x80')}</rows>`
  expect((await read(Buffer.from(xml, 'latin1'))).column('v')).toEqual(['é<', 'é&l', 'é"', 'é&quo', '€'])
})
