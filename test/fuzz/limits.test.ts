import { rmSync } from 'node:fs'
import { basename } from 'node:path'
import { describe, expect, test } from 'vitest'
import { LIMITS } from '../../src/contract/limits.ts'
import { headerBytes as avroHeader } from '../../src/engine/formats/avro/container.ts'
import { longBytes, sizedBytes } from '../../src/engine/formats/avro/varint.ts'
import { headerBytes as sequenceHeader } from '../../src/engine/formats/sequencefile/container.ts'
import { TYPED_FORMATS } from '../../src/engine/formats/typed-table.ts'
import { ingest } from '../../src/engine/ingest/ingest.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { inlinePool } from '../../src/engine/threads/pool.ts'
import { failureOf, fileOf, newFolder, range, readSources } from '../engine/helpers.ts'
import { craftedFile, literals } from '../formats/orc-helpers.ts'
import { parquetOfTable } from '../formats/tables.ts'
import { writeTable } from '../formats/through-format.ts'
import { bookOf, number, row, text } from '../formats/xlsx-helpers.ts'

const SYNC = Buffer.alloc(16)
const INTEGER = { kind: 'integer', bits: 32 }

/** Without reading the table back. The source is removed, since some are large. */
async function tableOf(path) {
  const folder = newFolder()
  const job = { sources: [{ path }], options: {}, folder, meter: new Meter(), countValues: false }
  const { table } = await ingest({ ...job, pool: inlinePool }).finally(() => {
    for (const made of [folder, path]) rmSync(made, { recursive: true })
  })
  return table
}

async function expectRefusal(path, words) {
  const { kind, message } = await failureOf(tableOf(path))
  expect({ kind, message }).toEqual({ kind: 'limit', message: expect.stringMatching(words) })
  expect(message).toContain(basename(path))
}

const avroFile = (schema, rows, block) =>
  fileOf(
    Buffer.concat([
      avroHeader({ 'avro.schema': JSON.stringify(schema) }, SYNC),
      longBytes(rows),
      sizedBytes(block),
      SYNC,
    ]),
  )
const avroRecord = (name, keys, type) => ({
  type: 'record',
  name,
  fields: keys.map((name) => ({ name, type })),
})
const arrowFile = (table) => writeTable(TYPED_FORMATS.arrow, table, { codec: 'none' })
const orcStruct = (names, first) => ({
  kind: 'struct',
  names,
  children: names.map((_, place) => first + place),
})
const ORC_ONE = { kind: 'int', streams: { data: literals([1]) } }

describe('columns', () => {
  const ones = (names) => ({
    fields: names.map((name) => ({ name, type: INTEGER })),
    columns: names.map(() => [1]),
  })
  const inStructs = (names) => {
    const halves = [names.slice(0, 5000), names.slice(5000)]
    return {
      fields: halves.map((half, place) => ({
        name: `s${place}`,
        type: { kind: 'struct', fields: ones(half).fields },
      })),
      columns: halves.map((half) => [half.map(() => 1)]),
    }
  }

  test.each(
    Object.entries({
      CSV: (names) => fileOf(`${names}\n${names.map(() => 1)}\n`),
      JSON: (names) => fileOf(`{${names.map((name) => `"${name}":1`)}}\n`.repeat(2)),
      XML: (names) =>
        fileOf(`<rows>${`<row ${names.map((name) => `${name}="1"`).join(' ')}/>`.repeat(2)}</rows>`),
      Excel: (names) => bookOf({ rows: row(...names.map(text)) + row(...names.map(() => number(1))) }),
      Avro: (names) => avroFile(avroRecord('Row', names, 'int'), 1, Buffer.alloc(names.length, 2)),
      ORC: (names) => craftedFile(1, [orcStruct(names, 1), ...names.map(() => ORC_ONE)]),
      Arrow: (names) => arrowFile(ones(names)),
      'structs in Arrow': (names) => arrowFile(inStructs(names)),
      Parquet: (names) => parquetOfTable(ones(names)),
    }),
  )('of %s', async (format, write) => {
    const names = range(LIMITS.columns + 1, (place) => `c${place}`)
    const { columns } = await tableOf(await write(names.slice(1)))
    expect(columns).toHaveLength(format.startsWith('structs') ? 2 : LIMITS.columns)
    await expectRefusal(await write(names), /limit (of|is) 10,000 columns/)
  })
})

describe('levels', () => {
  const nest = (levels, inner, wrap) => range(levels).reduce(wrap, inner)
  const structs = (levels) => ({
    fields: nest(levels - 1, [{ name: 'a', type: INTEGER }], (fields) => [
      { name: 'a', type: { kind: 'struct', fields } },
    ]),
    columns: [nest(levels, 1, (value) => [value])],
  })

  // The record itself is the first level.
  test.each(
    Object.entries({
      JSON: (levels) => fileOf(`${nest(levels, 1, (inner) => `{"a":${inner}}`)}\n`.repeat(2)),
      XML: (levels) =>
        fileOf(`<rows>${`<row>${nest(levels - 1, 1, (inner) => `<a>${inner}</a>`)}</row>`.repeat(2)}</rows>`),
      Avro: (levels) =>
        avroFile(
          nest(levels, 'int', (type, level) => avroRecord(`R${level}`, ['a'], type)),
          1,
          Buffer.of(2),
        ),
      ORC: (levels) => craftedFile(1, [...range(levels, (id) => orcStruct(['a'], id + 1)), ORC_ONE]),
      Arrow: (levels) => arrowFile(structs(levels)),
      Parquet: (levels) => parquetOfTable(structs(levels)),
    }),
  )('of %s', async (_, write) => {
    const { cells } = await readSources([{ path: await write(LIMITS.nesting) }])
    expect(cells[0][0]).toMatch(/^(\{"a":)*1\}*$/)
    await expectRefusal(await write(LIMITS.nesting + 1), /limit of 100 levels/)
  })
})

describe('the bytes of a record', () => {
  const around = (before, after) => (bytes) =>
    fileOf(Buffer.concat([Buffer.from(before), bytes, Buffer.from(after)]))

  function sequenceFile(bytes) {
    const [keyClass, valueClass] = ['NullWritable', 'BytesWritable'].map(
      (name) => `org.apache.hadoop.io.${name}`,
    )
    const lengths = Buffer.from(Uint32Array.of(bytes.length + 4, 0, bytes.length).buffer).swap32()
    return around(
      Buffer.concat([
        sequenceHeader({ keyClass, valueClass, codec: null, metadata: [], sync: SYNC }),
        lengths,
      ]),
      '',
    )(bytes)
  }

  test.each(
    Object.entries({
      CSV: around(`id,text\n${'1,a\n'.repeat(9)}2,"`, '"\n3,b\n'),
      JSON: around('{"text":"a"}\n{"text":"b"}\n{"text":"', '"}\n'),
      XML: around('<rows><row text="a"/><row text="b"/><row text="', '"/></rows>'),
      Avro: (bytes) => avroFile('string', 1, sizedBytes(bytes)),
      SequenceFile: sequenceFile,
    }),
  )('of %s', async (_, write) => {
    const { rows } = await tableOf(write(Buffer.alloc(LIMITS.recordBytes - 100, 'x')))
    expect(rows).toMatchObject({ kept: rows.read, setAside: 0 })
    await expectRefusal(write(Buffer.alloc(LIMITS.recordBytes + 100, 'x')), /limit of 128 MB/)
  })
})
