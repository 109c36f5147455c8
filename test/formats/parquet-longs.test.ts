import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { pyarrow, read } from '../engine/helpers.ts'

const sampled = (arbitrary) => fc.sample(fc.noBias(arbitrary), { seed: 3, numRuns: 18_000 })

/** pyarrow's numbers in the only column, and the bounds that the footer states. */
const storedIn = (path) =>
  pyarrow(
    `import pyarrow as pa
file = pq.ParquetFile(sys.argv[1])
stated = [file.metadata.row_group(n).column(0).statistics for n in range(file.num_row_groups)]
print(json.dumps([[str(n) for n in file.read().column(0).cast(pa.int64()).to_pylist()],
  str(min(each.min_raw for each in stated)), str(max(each.max_raw for each in stated))]))`,
    path,
  )

function expected(values) {
  const sorted = values.toSorted((a, b) => (a < b ? -1 : 1))
  return [values.map(String), String(sorted[0]), String(sorted.at(-1))]
}

test.each([300, 18_000])('%i integers of up to 64 bits keep every digit, and true bounds', async (count) => {
  const edges = [
    2n ** 63n - 1n,
    -(2n ** 63n),
    2n ** 53n,
    2n ** 53n + 1n,
    -(2n ** 53n) - 1n,
    2n ** 53n - 1n,
    0n,
  ]
  const shifted = fc.tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(0n, 16n))
  const values = [...edges, ...(await sampled(shifted)).map(([value, bits]) => value >> bits)].slice(0, count)
  const { path } = await read(`id\n${values.join('\n')}\n`, {}, { chunkBytes: 1 << 24 })
  expect(storedIn(path)).toEqual(expected(values))
})

test('grouped long integers, which take the general way, do too', async () => {
  const values = (await sampled(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n))).slice(0, 200)
  const { path } = await read(`id\n${values.map((value) => `"${value.toLocaleString('en-US')}"\n`).join('')}`)
  expect(storedIn(path)).toEqual(expected(values))
})

test.each([
  ['nanoseconds', 9, 9_000_000_000n],
  ['microseconds', 6, 60_000_000_000n],
])('times in %s keep every digit', async (_, digits, seconds) => {
  const perSecond = 10n ** BigInt(digits)
  const times = await sampled(fc.tuple(fc.bigInt(-seconds, seconds), fc.bigInt(0n, perSecond - 1n)))
  const spelled = ([second, fraction]) =>
    new Date(Number(second) * 1000).toISOString().slice(0, 20) + String(fraction).padStart(digits, '0')
  const { path } = await read(`at\n${times.map(spelled).join('\n')}\n`, {}, { chunkBytes: 1 << 24 })
  expect(storedIn(path)).toEqual(expected(times.map(([second, fraction]) => second * perSecond + fraction)))
})

test.each([
  [18, 4, 300],
  [38, 20, 300],
  [38, 20, 18_000],
])(
  'decimals of %i digits and scale %i keep them all, and true bounds, in %i rows',
  async (digits, scale, count) => {
    const most = 10n ** BigInt(digits) - 1n
    const values = (await sampled(fc.tuple(fc.bigInt(-most, most), fc.nat(digits))))
      .map(([value, cut]) => value / 10n ** BigInt(cut))
      .slice(0, count)
    const spelled = (value) =>
      String(value).replace(/\d+/, (all) =>
        all.padStart(scale + 1, '0').replace(RegExp(`\\d{${scale}}$`), '.$&'),
      )
    const { path, types } = await read(`v\n${values.map(spelled).join('\n')}\n`, {}, { chunkBytes: 1 << 24 })
    expect(types).toEqual([`decimal(${digits},${scale})`])
    const stored = pyarrow(
      `file = pq.ParquetFile(sys.argv[1])
stated = file.metadata.row_group(0).column(0).statistics
digits = lambda value: str(int(f"{value:f}".replace(".", "")))
print(json.dumps([[digits(n) for n in file.read().column(0).to_pylist()], digits(stated.min), digits(stated.max)]))`,
      path,
    )
    expect(stored).toEqual(expected(values))
  },
)
