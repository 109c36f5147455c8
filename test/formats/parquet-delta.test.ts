import { expect, test } from 'vitest'
import { pyarrow, range, read } from '../engine/helpers.ts'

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
