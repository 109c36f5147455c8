import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { decimalText } from '../../src/engine/text/decimal.ts'
import { ingest } from '../../src/engine/ingest/ingest.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { newFolder, readSources } from '../engine/helpers.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import {
  arrowOrc,
  describeOrc,
  firstDifference,
  jsonColumns,
  pyarrowColumns,
  readOrc,
} from './orc-helpers.ts'

const NAMES = noSharedData ? [] : readdirSync(sharedData('orc')).filter((name) => name.endsWith('.orc'))
const expectedPath = (name) => sharedData('orc', 'expected', name.replace(/orc$/, 'jsn.gz'))
const LONG_FILE = 'demo-12-zlib.orc'
/** pyarrow reads only a root that is a struct. */
const BARE_FILE = 'TestOrcFile.testWithoutCompressionBlockSize.orc'

/** A value of the project's JSON, whose numbers are still text, as a plain value. */
function fromExpected(type, value) {
  if (value === null) return null
  switch (type.kind) {
    case 'struct':
      if (type.fields[0].name !== 'tag')
        return type.fields.map(({ name, type }) => fromExpected(type, value[name]))
      return type.fields.map(({ type }, place) =>
        place === 0
          ? Number(value.tag)
          : place - 1 === Number(value.tag)
            ? fromExpected(type, value.value)
            : null,
      )
    case 'list':
      return value.map((item) => fromExpected(type.item, item))
    case 'map':
      return value.map(({ key, value }) => [fromExpected(type.key, key), fromExpected(type.value, value)])
    case 'binary':
      return Buffer.from(value.map(Number))
    case 'integer':
      return type.bits === 64 ? BigInt(value) : Number(value)
    case 'float':
      return type.bits === 64 ? Number(value) : Math.fround(Number(value))
    case 'timestamp': {
      const [clock, fraction] = value.split('.')
      const nanos = BigInt(Date.parse(`${clock}Z`)) * 1_000_000n + BigInt(fraction.padEnd(9, '0'))
      return type.unit === 'ns' || nanos % 1000n ? nanos : nanos / 1000n
    }
    default:
      return value
  }
}

describe.skipIf(noSharedData)('the ORC project’s examples', () => {
  test.each(NAMES.filter((name) => existsSync(expectedPath(name))))(
    '%s has its expected values',
    async (name) => {
      const { fields, columns } = await readOrc(sharedData('orc', name))
      const rows = gunzipSync(readFileSync(expectedPath(name)))
        .toString()
        .split('\n')
        .filter(Boolean)
        .map((line) =>
          JSON.parse(line, (_, value, { source }) => (typeof value === 'number' ? source : value)),
        )
      const expected = fields.map(({ name, type }) =>
        rows.map((row) => fromExpected(type, typeof row === 'object' ? row[name] : row)),
      )
      // The C++ reader, which made the JSON, cuts the decimals of Hive 0.11 to six places.
      const spelled = fields.map(({ type }, place) =>
        columns[place].map((value, row) => {
          if (type.kind !== 'decimal' || value === null) return value
          const places = expected[place][row].split('.')[1].length
          if (type.scale > places) expect([name, places]).toEqual(['orc-file-11-format.orc', 6])
          return decimalText((value * 10n ** BigInt(places)) / 10n ** BigInt(type.scale), places)
        }),
      )
      expect(firstDifference(spelled, expected)).toBeNull()
    },
  )

  test('the others have pyarrow’s values', async () => {
    const others = NAMES.filter(
      (name) => !existsSync(expectedPath(name)) && ![LONG_FILE, BARE_FILE].includes(name),
    )
    const expected = pyarrowColumns(others.map((name) => sharedData('orc', name)))
    for (const [place, name] of others.entries())
      expect(
        firstDifference(jsonColumns(await readOrc(sharedData('orc', name))), expected[place]),
        name,
      ).toBeNull()
  })

  test('a stripe of two million rows becomes the same table as pyarrow’s', async () => {
    const [path, folder] = [sharedData('orc', LONG_FILE), newFolder()]
    await ingest({ sources: [{ path }], options: {}, folder, meter: new Meter(), countValues: false })
    const same = `print(json.dumps(pq.read_table(sys.argv[1]).equals(orc.read_table(sys.argv[2]))))`
    expect(arrowOrc(same, `${folder}/data.parquet`, path)).toBe(true)
  })

  test.each(NAMES.filter((name) => name !== LONG_FILE))(
    '%s opens, and reads the same from its index',
    async (name) => {
      const path = sharedData('orc', name)
      const [whole, inGroups] = [await readOrc(path), await readOrc(path, { atEveryGroup: true })]
      expect(firstDifference(inGroups.columns, whole.columns)).toBeNull()
      const [anatomy, table] = [await describeOrc(path), await readSources([{ path }])]
      expect([anatomy.rows, table.cells.length]).toEqual([whole.columns[0].length, whole.columns[0].length])
    },
  )

  test('a decimal of Hive 0.11 keeps its last digit', async () => {
    const table = await readSources([{ path: sharedData('orc', 'orc-file-11-format.orc') }])
    expect(table.column('decimal1')[0]).toBe('12345678.6547456')
  })
})
