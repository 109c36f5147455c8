import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { OUTPUT_FORMATS } from '../../src/contract/recipe.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { fieldsOfTable } from '../../src/engine/export/fields.ts'
import { TYPED_FORMATS } from '../../src/engine/formats/typed-table.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { newFolder, readSources } from '../engine/helpers.ts'
import { anyTable, parquetOfTable } from './tables.ts'

const FORMATS = Object.keys(OUTPUT_FORMATS)
const pairsOf = (formats) => formats.flatMap((first) => formats.map((second) => [first, second]))
const tableAt = (path) => readSources([{ path }])

/** `turn` picks the codec, so that all get used. */
function outputOf(format, turn) {
  const { codecs } = OUTPUT_FORMATS[format]
  return { path: join(newFolder(), 'out'), format, codec: codecs[turn % codecs.length] }
}

async function converted(path, format, turn) {
  const recipe = { version: 1, sources: [{ path }], read: {}, output: outputOf(format, turn) }
  return (await convert(recipe, newFolder(), new Meter())).path
}

const prose = fc
  .array(
    fc.constantFrom(
      'a',
      ' ',
      '"',
      ',',
      '\t',
      '\n',
      '\r\n',
      '<&>',
      "'",
      '\\',
      '=',
      'é',
      '日',
      '😀',
      '_x0041_',
    ),
    { maxLength: 6 },
  )
  .map((parts) => `t${parts.join('')}.`)
const within = (max) => fc.bigInt({ min: -max, max })
/** Each with a first value that shows its type to a reader of text. */
const EVERYDAY = {
  id: [{ kind: 'integer', bits: 64 }, 2n ** 63n - 1n, within(2n ** 63n - 1n)],
  ratio: [{ kind: 'float', bits: 64 }, 0.1, fc.integer().map((whole) => whole / 64)],
  amount: [{ kind: 'decimal', precision: 38, scale: 4 }, 10n ** 30n + 1n, within(10n ** 30n)],
  note: [{ kind: 'text' }, 'first', prose],
  day: [{ kind: 'date' }, 18_000, fc.integer({ min: -20_000, max: 40_000 })],
  clock: [{ kind: 'timestamp', unit: 'us' }, 1_000_001n, within(2n * 10n ** 15n)],
  moment: [{ kind: 'timestamp', unit: 'us', zone: 'UTC' }, 1_000_001n, within(2n * 10n ** 15n)],
  paid: [{ kind: 'boolean' }, true, fc.boolean()],
}

async function everydayTable(names, seed, withGaps) {
  const columns = []
  for (const name of names) {
    const [, first, value] = EVERYDAY[name]
    const mayLack = withGaps && name !== 'id'
    columns.push([first, ...(await fc.sample(mayLack ? fc.option(value) : value, { seed, numRuns: 25 }))])
  }
  return parquetOfTable({ fields: names.map((name) => ({ name, type: EVERYDAY[name][0] })), columns }, 10)
}

describe('everyday columns keep their names, types and values', () => {
  test.each(pairsOf(FORMATS).map((pair, turn) => [...pair, turn]))(
    'through %s and then %s',
    async (first, second, turn) => {
      // A SequenceFile holds a key and a value, and neither can be missing.
      const isPair = first === 'sequencefile' || second === 'sequencefile'
      // Excel has no zones.
      const names = Object.keys(EVERYDAY).filter(
        (name) => name !== 'moment' || ![first, second].includes('xlsx'),
      )
      const path = await everydayTable(isPair ? ['id', 'note'] : names, turn, !isPair)
      const [original, again] = [
        await tableAt(path),
        await tableAt(await converted(await converted(path, first, turn), second, turn >> 1)),
      ]
      expect([again.types, again.cells]).toEqual([original.types, original.cells])
      if (!isPair) expect(again.names).toEqual(original.names)
    },
  )
})

describe('a column of any type keeps its values, unless a caveat says otherwise', () => {
  test.each(pairsOf(['parquet', 'avro', 'orc', 'arrow']).map((pair, seed) => [...pair, seed]))(
    'through %s and then %s',
    async (first, second, seed) => {
      let [compared, all] = [0, 0]
      for (const [turn, table] of (await fc.sample(anyTable(), { seed, numRuns: 8 })).entries()) {
        let path = await parquetOfTable(table, 5)
        const original = await tableAt(path)
        const warned = new Set()
        for (const format of [first, second]) {
          const caveats = TYPED_FORMATS[format]?.writer.caveats(
            fieldsOfTable(await tableAt(path)),
            outputOf(format, turn),
          )
          for (const { column } of caveats ?? []) warned.add(column)
          path = await converted(path, format, turn)
        }
        const again = await tableAt(path)
        const kept = original.names.filter((name) => !warned.has(name))
        expect(kept.map(again.column)).toEqual(kept.map(original.column))
        ;[compared, all] = [compared + kept.length, all + original.names.length]
      }
      expect(compared).toBeGreaterThan(all / 3)
    },
  )
})
