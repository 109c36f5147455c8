import { join } from 'node:path'
import { SeekableFile } from '../../src/engine/bytes/seekable.ts'
import { reader } from '../../src/engine/formats/avro/read.ts'
import { writer } from '../../src/engine/formats/avro/write.ts'
import { fromPlain, toPlain } from '../../src/engine/vectors/plain-values.ts'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { python } from '../python.ts'

export const record = (name, fields, more = {}) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([field, type]) => ({ name: field, ...(type.field ?? { type }) })),
  ...more,
})
/** A field of `record` with further attributes. */
export const field = (type, attributes) => ({ field: { type, ...attributes } })
export const logical = (type, logicalType, more = {}) => ({ type, logicalType, ...more })

/** Has fastavro write a file. `rows` is a Python expression. */
export function fastavroFile(schema, rows, { codec = 'null', blockBytes = 16000, name = 'input.avro' } = {}) {
  const path = join(newFolder(), name)
  python(
    `import fastavro
from datetime import *
from decimal import Decimal
from uuid import UUID
with open(sys.argv[1], 'wb') as out:
    fastavro.writer(out, json.loads(sys.argv[2]), ${rows}, '${codec}', ${blockBytes}, sync_marker=b'0123456789abcdef')`,
    path,
    JSON.stringify(schema),
  )
  return path
}

/** Each file's rows as fastavro reads them, in the form of `comparable`. Null where it refuses to resolve. */
export function fastavroRows(jobs) {
  return python(
    `import fastavro, decimal, uuid
from datetime import *
TICK = timedelta(microseconds=1)
def plain(value):
    if isinstance(value, dict): return [[key, plain(item)] for key, item in value.items()]
    if isinstance(value, list): return [plain(item) for item in value]
    if value is None or isinstance(value, (bool, str)): return value
    if isinstance(value, float): return value if abs(value) < float('inf') else json.dumps(value)
    if isinstance(value, bytes): return value.hex()
    if isinstance(value, decimal.Decimal): return format(value, 'f')
    if isinstance(value, datetime): return str((value - datetime(1970, 1, 1, tzinfo=value.tzinfo)) // TICK)
    if isinstance(value, date): return str((value - date(1970, 1, 1)).days)
    if isinstance(value, time): return str((datetime.combine(date.min, value) - datetime.min) // TICK)
    return str(value)
def rows(job):
    try: return [plain(row) for row in fastavro.reader(open(job['path'], 'rb'), job.get('schema'))]
    except fastavro.read.SchemaResolutionError: return None
print(json.dumps([rows(job) for job in json.loads(sys.argv[1])]))`,
    JSON.stringify(jobs),
  )
}

/** A plain value as JSON: numbers of many digits as text, times in microseconds, records as pairs. */
export function comparable(type, value) {
  if (value === null) return null
  switch (type.kind) {
    case 'struct':
      return type.fields.map(({ name, type }, place) => [name, comparable(type, value[place])])
    case 'list':
      return value.map((item) => comparable(type.item, item))
    case 'map':
      return value.map(([key, item]) => {
        const pair = [comparable(type.key, key), comparable(type.value, item)]
        return type.key.kind === 'text' ? pair : ['key', 'value'].map((name, place) => [name, pair[place]])
      })
    case 'binary':
      return Buffer.from(value).toString('hex')
    case 'decimal': {
      const digits = String(value < 0 ? -value : value).padStart(type.scale + 1, '0')
      const point = digits.length - type.scale
      return `${value < 0 ? '-' : ''}${digits.slice(0, point)}${type.scale ? '.' : ''}${digits.slice(point)}`
    }
    case 'float':
      return Number.isFinite(value) ? value : String(value)
    case 'boolean':
      return value
    default:
      return String(type.unit === 'ms' ? value * 1000n : value)
  }
}

export const comparableRows = ({ fields, rows }) =>
  rows.map((row) => comparable({ kind: 'struct', fields }, row))

export async function readAvro(path, readerSchema?) {
  using file = new SeekableFile(path, 'input.avro')
  const options = {
    readerSchema: typeof readerSchema === 'object' ? JSON.stringify(readerSchema) : readerSchema,
  }
  const { fields, plan, slices, notices, codecs } = await reader.open(file, options)
  const [rows, batchRows] = [[], []]
  for await (const { slice } of slices) {
    for await (const batch of reader.decode(file, structuredClone(plan), structuredClone(slice))) {
      // A copy, since the next batch reuses the memory.
      const columns = fields.map(({ type }, place) => toPlain(type, structuredClone(batch.columns[place])))
      for (let row = 0; row < batch.rowCount; row++) rows.push(columns.map((column) => column[row]))
      batchRows.push(batch.rowCount)
    }
  }
  return { fields, rows, notices, codecs, batchRows }
}

export async function writeAvro(fields, batches, codec = 'deflate') {
  const { plan, header } = await writer.start(fields, { path: '', format: 'avro', codec })
  const parts = [header]
  for (const rows of batches) {
    const column = (place) => rows.map((row) => row[place])
    const batch = rows.columns
      ? rows
      : { rowCount: rows.length, columns: fields.map(({ type }, place) => fromPlain(type, column(place))) }
    parts.push(...(await writer.encode(batch, structuredClone(plan), 0)).parts)
  }
  return fileOf(Buffer.concat(parts), 'output.avro')
}
