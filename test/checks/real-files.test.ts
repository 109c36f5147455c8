import { readdirSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { noSharedData, sharedData } from '../shared-data.ts'
import { ALL, checking } from './checking.ts'

const linesOf = (bytes) => bytes.toString('latin1').trimEnd().split(/\r?\n/)

describe.skipIf(noSharedData)('real files', () => {
  test('flags TBD in the woodworking purchases, and treating it as missing makes refID an integer', async () => {
    const paths = readdirSync(sharedData('essentia/diy_woodworking'))
      .filter((name) => name.startsWith('purchase'))
      .map((name) => sharedData('essentia/diy_woodworking', name))
    const files = paths.map((path) => ({
      name: basename(path),
      lines: linesOf(gunzipSync(readFileSync(path))),
    }))
    const places = files.flatMap(({ name, lines }) =>
      lines.flatMap((line, index) => (line.endsWith(',TBD') ? `${name}, line ${index + 1}` : [])),
    )
    const { api, id, findings, open, fix, typeOf } = await checking(paths)
    const perFile = await api.fileRows(id, '', ALL)
    expect(perFile.items.map(({ kept }) => kept)).toEqual(files.map(({ lines }) => lines.length - 1))
    expect(perFile.sums.kept).toBe(41_031)

    const [odd] = await findings('oddValues')
    expect(odd).toMatchObject({
      column: 'refID',
      examples: [{ value: 'TBD', count: places.length, place: places[0] }],
    })
    expect(await open(odd.rows, 'refID')).toEqual(places.map(() => 'TBD'))
    expect(await findings('duplicateKeys')).toEqual([])
    await fix(odd.fixes.find(({ label }) => label === 'Treat as missing'))
    expect([await typeOf('refID'), await findings('oddValues'), await findings('schemaDrift')]).toEqual([
      'integer',
      [],
      [],
    ])
  })

  test('a column with no values in 1987 is no retyping among the airline years', async () => {
    const { api, id, findings } = await checking(
      [1987, 2001, 2008].map((year) => sharedData('airline', `${year}.csv`)),
    )
    const { columns, items } = await api.driftMatrix(id, ALL)
    const types = (name) => items.map(({ cells }) => cells[columns.indexOf(name)].type)
    expect([types('AirTime'), types('WeatherDelay')]).toEqual([
      ['empty', 'integer', 'integer'],
      ['empty', 'empty', 'integer'],
    ])
    expect([items.map(({ kept }) => kept), await findings('schemaDrift')]).toEqual([[1999, 1999, 1999], []])
    expect((await findings('missingMarkers')).map(({ column }) => column)).toContain('CancellationCode')
  })

  test('lists and opens the short rows of the planes', async () => {
    const path = sharedData('airline/plane-data-ragged.csv')
    const short = linesOf(readFileSync(path)).flatMap((text, index) =>
      text.includes(',') ? [] : { line: index + 1, text },
    )
    const { api, id, findings, open } = await checking(path)
    const [{ count, rows }] = await findings('fieldCounts')
    expect([count, short.length]).toEqual([549, 549])
    expect((await api.listedRows(id, 'short', ALL)).items).toMatchObject(short)
    expect(await open(rows, 'TailNum')).toEqual(short.map(({ text }) => text))
  })
})
