import { join } from 'node:path'
import { SeekableFile } from '../../src/engine/bytes/seekable.ts'
import { describe } from '../../src/engine/formats/orc/describe.ts'
import { FOOTER, KINDS, POSTSCRIPT, STREAM, STRIPE_FOOTER } from '../../src/engine/formats/orc/messages.ts'
import { encode } from '../../src/engine/formats/orc/protobuf.ts'
import { reader } from '../../src/engine/formats/orc/read.ts'
import { slicesOf } from '../../src/engine/formats/orc/slices.ts'
import { readTail } from '../../src/engine/formats/orc/tail.ts'
import { writer } from '../../src/engine/formats/orc/write.ts'
import { fromPlain, toPlain } from '../../src/engine/vectors/plain-values.ts'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { USED_MEMORY } from './tables.ts'
import { python } from '../python.ts'

export const arrowOrc = (code, ...args) =>
  python(
    `import pyarrow as pa, pyarrow.orc as orc, pyarrow.parquet as pq, random\nfrom decimal import Decimal\nrandom.seed(5)\n${code}`,
    ...args,
  )

/** Has pyarrow write a file. `columns` is a Python dictionary. */
export function pyarrowFile(columns, options = '') {
  const path = join(newFolder(), 'input.orc')
  arrowOrc(`orc.write_table(pa.table(${columns}), sys.argv[1], ${options})`, path)
  return path
}

/** Copies, since the next batch reuses the memory. */
const copied = (vector) => ({
  ...vector,
  values: vector.values instanceof Uint8Array ? Buffer.from(vector.values) : vector.values,
  children: vector.children.map(copied),
})

/** With `atEveryGroup`, each group of the row index is read by itself, from its positions. */
export async function readOrc(path, { atEveryGroup = false, convert = toPlain } = {}) {
  using file = new SeekableFile(path, 'input.orc')
  const { fields, plan, slices, notices, codecs } = await reader.open(file, {})
  const parts = fields.map(() => [])
  const batchRows = []
  for await (const { slice } of atEveryGroup ? slicesOf(file, readTail(file), 1e9) : slices)
    for await (const { rowCount, columns } of reader.decode(
      file,
      structuredClone(plan),
      structuredClone(slice),
    )) {
      fields.forEach(({ type }, place) => parts[place].push(convert(type, copied(columns[place]))))
      batchRows.push(rowCount)
    }
  return { fields, columns: parts.map((part) => [].concat(...part)), notices, codecs, batchRows }
}

export async function describeOrc(path) {
  using file = new SeekableFile(path, 'input.orc')
  return await describe(file)
}

/** With stripes of `stripeRows`. A column is its plain values, or a vector. */
export async function writeOrc({ fields, columns }, codec = 'zstd', stripeRows = 1 << 20) {
  const { plan, header } = await writer.start(fields, { path: '', format: 'orc', codec })
  const [stripes, pieces] = [[header], []]
  let offset = header.length
  for (let start = 0; start < columns[0].length; start += stripeRows) {
    const vectors = columns.map((column, place) =>
      Array.isArray(column) ? fromPlain(fields[place].type, column.slice(start, start + stripeRows)) : column,
    )
    const rowCount = vectors[0].length
    const { parts, facts } = await writer.encode(
      { rowCount, columns: vectors },
      structuredClone(plan),
      start,
      USED_MEMORY,
    )
    const { length } = stripes[stripes.push(Buffer.concat(parts)) - 1]
    pieces.push({ offset: (offset += length) - length, length, rowCount, facts: structuredClone(facts) })
  }
  return fileOf(Buffer.concat([...stripes, await writer.finish(plan, pieces, offset)]), 'output.orc')
}

export function varints(values, isSigned = true) {
  return values.map(BigInt).flatMap((value) => {
    const bytes = []
    for (value = !isSigned ? value : value < 0 ? -2n * value - 1n : 2n * value; value > 127; value >>= 7n)
      bytes.push(Number(value & 127n) | 128)
    return [...bytes, Number(value)]
  })
}

/** One run of version 1. */
export const literals = (values, isSigned = true) => [256 - values.length, ...varints(values, isSigned)]

/** A file of one stripe, for what pyarrow does not write. Each column has its type's fields and its streams' bytes. */
export function craftedFile(rowCount, columns, { zone = undefined, footer = {}, postscript = {} } = {}) {
  const streams = columns.flatMap(({ streams = {} }, column) =>
    Object.entries(streams).map(([kind, bytes]) => ({
      kind: STREAM[kind],
      column,
      length: bytes.length,
      bytes,
    })),
  )
  const data = Buffer.concat(streams.map(({ bytes }) => Buffer.from(bytes)))
  const encodings = columns.map(({ encoding = 0, dictionarySize }) => ({ kind: encoding, dictionarySize }))
  const stripeFooter = encode(STRIPE_FOOTER, { streams, encodings, zone })
  const fileFooter = encode(FOOTER, {
    stripes: [{ offset: 3, dataLength: data.length, footerLength: stripeFooter.length, rowCount }],
    types: columns.map((column) => ({ ...column, kind: KINDS.indexOf(column.kind) })),
    rowCount,
    ...footer,
  })
  const end = encode(POSTSCRIPT, {
    footerLength: fileFooter.length,
    version: [0, 12],
    magic: 'ORC',
    ...postscript,
  })
  return fileOf(
    Buffer.concat([Buffer.from('ORC'), data, stripeFooter, fileFooter, end, Buffer.of(end.length)]),
    'input.orc',
  )
}

/** Python that gives a pyarrow array's values in the form of `toPlain`, with `asJson`'s spelling. */
const PLAIN = `
def plain(array):
    kind, types = array.type, pa.types
    def where(values): return [value if valid else None for value, valid in zip(values, array.is_valid().to_pylist())]
    if types.is_struct(kind): return where(zip(*[plain(array.field(n)) for n in range(kind.num_fields)]))
    if types.is_list(kind) or types.is_map(kind):
        items, ends = plain(array.values), array.offsets.to_pylist()
        return where([items[start:end] for start, end in zip(ends, ends[1:])])
    if types.is_temporal(kind): array = array.view(pa.int32() if kind.bit_width == 32 else pa.int64())
    def spelled(value):
        if value is None or isinstance(value, (bool, str)): return value
        if isinstance(value, float): return value + 0 if abs(value) < float('inf') else json.dumps(value)
        if isinstance(value, Decimal): return str(int(format(value, 'f').replace('.', '')))
        return value.hex() if isinstance(value, bytes) else str(value)
    return [spelled(value) for value in array.to_pylist()]
`

/** Each file's columns as pyarrow reads them. */
export const pyarrowColumns = (paths) =>
  arrowOrc(
    `${PLAIN}print(json.dumps([[sum(map(plain, column.chunks), []) for column in orc.read_table(path).columns] for path in sys.argv[1:]]))`,
    ...paths,
  )

function asJson(type, value) {
  if (value === null || type.kind === 'boolean') return value
  if (type.kind === 'struct') return type.fields.map((field, place) => asJson(field.type, value[place]))
  if (type.kind === 'list') return value.map((item) => asJson(type.item, item))
  if (type.kind === 'map')
    return value.map(([key, item]) => [asJson(type.key, key), asJson(type.value, item)])
  if (type.kind === 'float' && Number.isFinite(value)) return value + 0
  if (type.kind === 'timestamp') return String(value * { ms: 1_000_000n, us: 1000n, ns: 1n }[type.unit])
  return value.toString(type.kind === 'binary' ? 'hex' : undefined)
}

/** In the form of `pyarrowColumns`. */
export const jsonColumns = ({ fields, columns }) =>
  fields.map(({ type }, place) => columns[place].map((value) => asJson(type, value)))

/** Quicker than a deep comparison of long columns. */
export function firstDifference(columns, expected) {
  const spelled = (value) =>
    JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? `${item}n` : item))
  if (columns.length !== expected.length) return `${columns.length} columns`
  for (const [place, column] of expected.entries())
    for (let row = 0; row < Math.max(column.length, columns[place].length); row++) {
      const [found, wanted] = [columns[place][row], column[row]]
      if (found !== wanted && spelled(found) !== spelled(wanted))
        return `column ${place}, row ${row}: ${spelled(found)} is not ${spelled(wanted)}`
    }
  return null
}
