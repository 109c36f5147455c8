import { isDeepStrictEqual } from 'node:util'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ScannedChunk } from '../../src/engine/ingest/scanned-chunk.ts'
import { emptyKnowledge } from '../../src/engine/ingest/findings.ts'
import { copyPadded } from '../../src/engine/text/search.ts'
import { fileOf, pyarrow, read, readSources } from '../engine/helpers.ts'

const SEED = 5
const space = fc.constantFrom('', '', '', ' ', '\t ')
const number = fc.oneof(
  fc.integer({ min: -20, max: 2000 }).map(String),
  fc.bigInt({ min: -(10n ** 22n), max: 10n ** 22n }).map(String),
  fc.constantFrom('0.5', '-12.25', '1e2', '2.5E-1'),
)
const asEscapes = (text) =>
  text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
const string = fc
  .tuple(fc.string({ unit: fc.constantFrom(...'ab1 "\\/\n},{[]:é€😀'), maxLength: 12 }), fc.boolean())
  .map(([text, isEscaped]) => (isEscaped ? `"${asEscapes(text)}"` : JSON.stringify(text)))
const scalar = fc.oneof(number, string, fc.constantFrom('true', 'false'))

const joined = (open, parts, close) =>
  fc.tuple(parts, space).map(([all, gap]) => open + gap + all.join(`${gap},${gap}`) + close)
const arrayOf = (item) => joined('[', fc.array(item, { maxLength: 3 }), ']')
const objectOf = (fields) => {
  const members = fields.map((value, place) =>
    fc
      .tuple(space, value)
      .map(([gap, text]) => `"${['a', 'long key number two', 'é'][place]}"${gap}:${gap}${text}`),
  )
  return joined('{', fc.array(fc.oneof(...members), { maxLength: 4 }), '}')
}
/** Makes values that mostly share one shape. Keys repeat, and come in any order. */
const { shape } = fc.letrec((tie) => ({
  shape: fc
    .oneof(
      { maxDepth: 4 },
      fc.constantFrom(number, string, scalar),
      tie('shape').map(arrayOf),
      fc.array(tie('shape'), { minLength: 1, maxLength: 3 }).map(objectOf),
    )
    .map((usual) =>
      fc.oneof(
        { arbitrary: usual, weight: 40 },
        { arbitrary: fc.constant('null'), weight: 6 },
        { arbitrary: fc.constantFrom('[]', '{}', '7'), weight: 1 },
      ),
    ),
}))
const records = fc
  .array(shape, { minLength: 1, maxLength: 3 })
  .chain((fields) => fc.array(objectOf(fields), { minLength: 1, maxLength: 12, size: 'max' }))
  .map((texts) => ['{"id":1}', ...texts])

/** Keeps the spelling of each number. */
const parse = (text) =>
  JSON.parse(text, (_, value, { source }) => (typeof value === 'number' ? JSON.rawJSON(source) : value))
const kindOf = (value) =>
  Array.isArray(value) ? 'list' : typeof value === 'object' && !JSON.isRawJSON(value) ? 'struct' : 'scalar'
const exactly = ({ rawJSON }) =>
  /e/i.test(rawJSON) ? String(Number(rawJSON)) : rawJSON.replace(/\.0*$|(?<=\.\d*[1-9])0+$/, '')

/** Holds what was read at one place against what JSON.parse found there. */
function compare(found, wanted) {
  expect(found.map((value) => value === null)).toEqual(wanted.map((value) => (value ?? null) === null))
  ;[found, wanted] = [found, wanted].map((values) => values.filter((value) => (value ?? null) !== null))
  const kinds = new Set(wanted.map(kindOf))
  const keys = new Set(wanted.flatMap(Object.keys))
  if (kinds.size > 1 || (kinds.has('struct') && keys.size === 0)) expect(found.map(parse)).toEqual(wanted)
  else if (kinds.has('list')) {
    expect(found.map(({ length }) => length)).toEqual(wanted.map(({ length }) => length))
    compare(found.flat(), wanted.flat())
  } else if (kinds.has('struct')) {
    expect(Object.keys(found[0])).toEqual([...keys])
    for (const key of keys) compare(...[found, wanted].map((values) => values.map((value) => value[key])))
  } else if (wanted.every(JSON.isRawJSON)) expect(found.map(exactly)).toEqual(wanted.map(exactly))
  else if (wanted.every((value) => typeof value === 'boolean')) expect(found).toEqual(wanted)
  else expect(found).toEqual(wanted.map((value) => value.rawJSON ?? String(value)))
}

const rowsOf = ({ names, cells, columns }) =>
  cells.map((row) =>
    Object.fromEntries(
      row.map((cell, place) => [
        names[place],
        cell === null || isDeepStrictEqual(columns[place].type, { kind: 'text' }) ? cell : parse(cell),
      ]),
    ),
  )

const LAYOUTS = [
  (texts) => texts.join('\n'),
  (texts) => `[${texts}]`,
  (texts) => `{"before": [[1], {"a": "]"}],\n"data": [\n  ${texts.join(',\n  ')}\n], "after": {}}`,
]

test('gives what JSON.parse gives, wherever the text is cut', async () => {
  const paths = []
  await fc.assert(
    fc.asyncProperty(
      records,
      fc.nat(2),
      fc.integer({ min: 1, max: 300 }),
      async (texts, layout, chunkBytes) => {
        const content = LAYOUTS[layout](texts)
        const options = { recordPath: layout === 2 ? 'data' : undefined }
        const [whole, cut] = [await read(content, options), await read(content, options, { chunkBytes })]
        compare(rowsOf(whole), texts.map(parse))
        expect([cut.names, cut.types, cut.cells]).toEqual([whole.names, whole.types, whole.cells])
        paths.push(whole.path, cut.path)
      },
    ),
    { seed: SEED, numRuns: 60 },
  )
  const differing = `
tables = [pq.read_table(path) for path in sys.argv[1:]]
print(sum(not whole.equals(cut) for whole, cut in zip(tables[::2], tables[1::2])))`
  expect(pyarrow(differing, ...paths)).toBe(0)
})

test('flattens the same from one file and from many', async () => {
  await fc.assert(
    fc.asyncProperty(records, async (texts) => {
      const options = { nested: false, recordPath: '.' }
      const whole = await read(texts.join('\n'), options)
      const files = texts.map((text) => ({ path: fileOf(text) }))
      for (const tuning of [{}, { donors: [] }]) {
        const merged = await readSources(files, options, tuning)
        expect([merged.names, merged.types, merged.cells]).toEqual([whole.names, whole.types, whole.cells])
      }
    }),
    { seed: SEED, numRuns: 25 },
  )
})

const mutation = fc.tuple(fc.nat(), fc.constantFrom('', ...'"\\{}[],:0-.eu n'))
const mutated = (text, [place, character]) => {
  const letters = [...text]
  return letters.with(place % letters.length, character).join('')
}

test('sets aside just the lines that JSON.parse refuses', () => {
  const plan = {
    recordPath: '.',
    kind: 'object',
    isLines: true,
    indent: -1,
    lineEnd: 10,
    nested: true,
    textNames: [],
  }
  // A line may also hold several values, or have commas around one.
  const isPlain = (line) => !/^[\s,]|,\s*$|[\]}][\s,]*[[{]/.test(line)
  const parses = (line) => {
    try {
      return kindOf(parse(line)) === 'struct'
    } catch {
      return false
    }
  }
  return fc.assert(
    fc.property(records, fc.array(mutation, { minLength: 13, maxLength: 13 }), (texts, mutations) => {
      const lines = texts.map((text, place) => mutated(text, mutations[place])).filter(isPlain)
      const { bytes } = copyPadded(Buffer.from(lines.join('\n')))
      const request = { bytes, isLast: true, state: '', format: 'json', plan, lineEnd: 10, options: {} }
      const { scan } = new ScannedChunk({ ...request, known: emptyKnowledge() })
      const refused = scan.setAside.map(({ start, end }) => bytes.toString('utf8', start, end))
      expect(refused).toEqual(lines.filter((line) => !parses(line)).map((line) => line.trim()))
      expect(scan.rowStarts.length).toBe(lines.length - refused.length)
    }),
    { seed: SEED, numRuns: 400 },
  )
})

test('damage gives the same rows, or the same error, wherever the text is cut', async () => {
  const outcome = (reading) =>
    reading.then(
      ({ names, cells, setAside }) => ({ names, cells, setAside }),
      (error) => error.failure ?? Promise.reject(error),
    )
  await fc.assert(
    fc.asyncProperty(
      records,
      fc.nat(2),
      mutation,
      fc.integer({ min: 1, max: 200 }),
      async (texts, layout, change, chunkBytes) => {
        const content = mutated(LAYOUTS[layout](texts), change)
        expect(await outcome(read(content, {}, { chunkBytes }))).toEqual(await outcome(read(content)))
      },
    ),
    { seed: SEED, numRuns: 60 },
  )
})

const { element } = fc.letrec((tie) => ({
  element: fc
    .tuple(
      fc.constantFrom('a', 'b', 'c'),
      fc.constantFrom('', '', ' x="1"', ' y="two"'),
      fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom([], ['7'], ['word']),
        fc.array(tie('element'), { maxLength: 3 }),
      ),
    )
    .map(([name, attributes, inner]) => `<${name}${attributes}>${inner.join('')}</${name}>`),
}))

test('nested XML has each value where ElementTree finds it, wherever the text is cut', async () => {
  const cases = []
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(element, { maxLength: 3 }), { minLength: 2, maxLength: 8 }),
      fc.integer({ min: 1, max: 150 }),
      async (children, chunkBytes) => {
        const xml = `<all>${children.map((some, id) => `<r id="${id}">${some.join('')}</r>\n`).join('')}</all>`
        const options = { nested: true, recordPath: 'all/r' }
        const [whole, cut] = [await read(xml, options), await read(xml, options, { chunkBytes })]
        expect([cut.names, cut.types, cut.cells]).toEqual([whole.names, whole.types, whole.cells])
        cases.push(xml, cut.path)
      },
    ),
    { seed: SEED, numRuns: 40 },
  )
  const differing = `
import xml.etree.ElementTree as ET
def written(element, path):
    found = {f'{path}/@{name}': text for name, text in element.attrib.items()}
    if element.text: found[path] = element.text
    for tag in {child.tag for child in element}:
        for place, child in enumerate(element.findall(tag)): found |= written(child, f'{path}/{tag}{place}')
    return found
def stored(value, path):
    if not isinstance(value, dict): return {} if value in (None, '') else {path: str(value)}
    found = {}
    for name, inner in value.items():
        for place, item in enumerate(inner if isinstance(inner, list) else [inner]):
            step = '' if name == '#text' else f'/{name}' if name[0] == '@' else f'/{name}{place}'
            found |= stored(item, path + step)
    return found
print(sum(
    [written(record, '') for record in ET.fromstring(xml)] != [stored(row, '') for row in pq.read_table(path).to_pylist()]
    for xml, path in zip(sys.argv[1::2], sys.argv[2::2])))`
  expect(pyarrow(differing, ...cases)).toBe(0)
})
