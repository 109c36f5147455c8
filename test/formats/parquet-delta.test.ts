import { expect, test } from 'vitest'
import { pyarrow, range, read, readSources } from '../engine/helpers.ts'
import { parquetOfTable, tableOfParquet } from './tables.ts'

test('steps of up to 31 bits are read back by DuckDB and pyarrow', async () => {
  const widths = range(31, (bits) => 2 ** bits - 1)
  // Too many different values for a dictionary, which swing by up to the width.
  const value = (row, width) =>
    2 ** 40 +
    row +
    (row % 2) * (row % 5 ? (Math.imul(row, 0x9e3779b1) >>> 0) % (width + 1) : Math.max(0, width - 1))
  const rows = range(17_500, (row) => widths.map((width) => String(value(row, width))))
  const { cells, path } = await read(
    `${widths.map((width) => `w${width}`)}\n${rows.join('\n')}\n`,
    {},
    { chunkBytes: 1 << 24 },
  )
  expect(cells.join()).toBe(rows.join())
  const [areDeltas, text] = pyarrow(
    `file = pq.ParquetFile(sys.argv[1])
print(json.dumps([['DELTA_BINARY_PACKED' in file.metadata.row_group(0).column(n).encodings for n in range(31)],
  ','.join(str(value) for row in file.read().to_pylist() for value in row.values())]))`,
    path,
  )
  expect(text).toBe(rows.join())
  expect([areDeltas[0], areDeltas.slice(16)]).toEqual([true, range(15, () => true)])
})

test.each([128, 129, 130, 161, 162, 257])(
  '%i different texts are read back by DuckDB, pyarrow and Sluice',
  async (count) => {
    // Too long for a dictionary.
    const texts = range(count, (row) => `${row}${'é'.repeat(1e6 / count + (row % 7 ? row % 5 : row * 31))}`)
    const table = {
      fields: [{ name: 'text', type: { kind: 'text' } }],
      columns: [['', null, ...texts.slice(1)]],
    }
    const path = await parquetOfTable(table)
    expect(tableOfParquet(path)).toEqual(table)
    expect((await readSources([{ path }])).cells.flat()).toEqual(table.columns[0])
    const [encodings, values] = pyarrow(
      `file = pq.ParquetFile(sys.argv[1])
print(json.dumps([file.metadata.row_group(0).column(0).encodings, file.read()['text'].to_pylist()]))`,
      path,
    )
    expect(values).toEqual(table.columns[0])
    expect(encodings.includes('DELTA_LENGTH_BYTE_ARRAY')).toBe(count > 128)
  },
)

test('pyarrow’s deltas of every width are read, also where steps overflow', async () => {
  const mixed = (row) => BigInt.asUintN(64, BigInt(row + 1) * 0x9e3779b97f4a7c15n)
  const columnsOf = (bits) =>
    range(bits + 1, (width) => ({
      field: { name: `w${width} of ${bits}`, type: { kind: 'integer', bits } },
      values: range(700, (row) => {
        const value = BigInt.asIntN(bits, mixed(row) >> BigInt(64 - width))
        return row % 97 === 5 ? null : bits === 64 ? value : Number(value)
      }),
    }))
  const columns = [...columnsOf(32), ...columnsOf(64)]
  const table = { fields: columns.map(({ field }) => field), columns: columns.map(({ values }) => values) }
  const path = await parquetOfTable(table)
  pyarrow(
    `pq.write_table(pq.read_table(sys.argv[1]), sys.argv[1] + '.again', use_dictionary=False, column_encoding='DELTA_BINARY_PACKED', row_group_size=699)`,
    path,
  )
  expect(tableOfParquet(`${path}.again`)).toEqual(table)
})
