import { expect, test } from 'vitest'
import { fromPlain } from '../../src/engine/vectors/plain-values.ts'
import { firstRows, gridSpeller, SHOWN_CHARACTERS } from '../../src/engine/vectors/shown-texts.ts'
import { range, readSources } from '../engine/helpers.ts'
import { parquetOfTable } from './tables.ts'
import { converted } from './xlsx-helpers.ts'

const KINDS = {
  id: [{ kind: 'integer', bits: 64 }, (row) => 2n ** 53n + BigInt(row)],
  share: [{ kind: 'float', bits: 64 }, (row) => (row === 3 ? NaN : row / 4)],
  price: [{ kind: 'decimal', precision: 9, scale: 2 }, (row) => BigInt(row - 50)],
  day: [{ kind: 'date' }, (row) => row * 400],
  at: [{ kind: 'timestamp', unit: 'us', zone: 'UTC' }, (row) => BigInt(row) * 1_234_500n],
  note: [{ kind: 'text' }, (row) => (row % 3 ? `né ${row % 7}` : null)],
}

test.each(['avro', 'orc', 'arrow', 'sequencefile'])(
  'the preview of %s has the first rows as the grid will show them',
  async (format) => {
    const stored = await parquetOfTable({
      fields: Object.entries(KINDS).map(([name, [type]]) => ({ name, type })),
      columns: Object.values(KINDS).map(([, value]) => range(500, value)),
    })
    const previews = []
    const onPreview = (preview) => previews.push(preview)
    const { cells, names } = await readSources(
      [{ path: await converted(stored, format, 'none') }],
      {},
      { onPreview },
    )
    expect(previews.map(({ rows }) => rows)).toEqual([cells.slice(0, 200)])
    expect(previews[0].columns.map(({ name }) => name)).toEqual(names)
    expect(previews[0].layout.format).toBe(format)
  },
)

const TEXT = { kind: 'text' }
const LONG = 100_000

test.each([
  ['text', TEXT, 'é😀"'.repeat(LONG)],
  ['bytes', { kind: 'binary' }, Buffer.alloc(LONG, 0xfe)],
  ['a list', { kind: 'list', item: TEXT }, range(LONG, (item) => (item % 5 ? '€' : null))],
  ['a map', { kind: 'map', key: TEXT, value: TEXT }, range(9, (item) => [`k${item}`, '😀'.repeat(LONG)])],
])('a preview spells little more of %s than it shows', (_, type, value) => {
  const vector = fromPlain(type, [value, null, value])
  const shown = (enough?) => firstRows([vector], () => gridSpeller(type, vector, enough), 3)
  expect(shown(SHOWN_CHARACTERS)).toEqual(shown())
  expect(gridSpeller(type, vector, SHOWN_CHARACTERS)(0).length).toBeLessThan(20 * SHOWN_CHARACTERS)
})
