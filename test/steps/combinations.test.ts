import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { profileByQuery } from '../../src/engine/profile/from-query.ts'
import { range } from '../engine/helpers.ts'
import { refOf, shaped, shaper, tableOf, written } from './helpers.ts'
import { FIGURES, REFERENCE } from './reference.ts'

/** The engine's own queries use all of these. */
const NAMES = ['value', 'n', 'k0', 'm0', 'code', 'figure', 'c0', 's0', 'widest', 'source', 'step_1', 'total']
const HIDDEN_NAMES = ['#row', '#sort', '#match', '#part', '#item', 'file_row_number']
const KINDS = [...Object.keys(REFERENCE).filter((kind) => kind !== 'split'), 'sample', 'sort', 'join', 'join']

/** `pick` gives one of its choices. */
function sourceOf(pick) {
  const names = [...new Set([pick(NAMES), pick(NAMES), pick(HIDDEN_NAMES)])]
  const rows = Array.from({ length: pick([0, 1, 5, 7, 9, 12]) }, () => [
    pick([null, 'a', 'b|a', 'c|a|c']),
    ...names.map(() => pick([null, -1, 0, 1, 2, 3])),
  ])
  return { names: ['t', ...names], rows, content: `${[['t', ...names], ...rows].join('\n')}\n` }
}

function stepsFor(kind, { names }, pick) {
  const numbers = names.filter((name) => !/^t(_\d+)*$/.test(name))
  const [column, by] = [pick(numbers), pick(numbers)]
  const name = pick(NAMES.filter((each) => each !== by))
  const measure = { of: pick(Object.keys(FIGURES)), column }
  const spread = pick([...numbers.filter((each) => each !== by), undefined])
  const settings = {
    sort: { by: [{ column: pick(names), descending: pick([true, false]) }] },
    filter: {
      conditions: [{ column, op: '>', value: pick(['-0.5', '1', '9']) }],
      exclude: pick([true, false]),
    },
    distinct: { columns: [pick(names)] },
    limit: { rows: pick([0, 3, 6, 20]) },
    sample: { size: pick([2, 6]), unit: 'rows', seed: pick([1, 2]) },
    fill: { column: pick(names), from: 'previous' },
    missing: { columns: [column], values: ['1'] },
    recode: { columns: [column] },
    previous: { by: [by], order: [], columns: [{ column, name }] },
    unnest: names.includes('t') && { column: 't' },
    group: { by: [by], measures: [{ ...measure, name }], keepRows: pick([true, false]) },
    pivot: spread && { by: [by], column: spread, measure },
    join: { how: pick(['left', 'inner', 'full', 'full', 'anti']), on: [{ left: column }] },
    append: {},
  }[kind]
  if (!settings) return []
  const split = { kind: 'split', column: 't', separator: '|', into: [] }
  return [...(kind === 'unnest' ? [split] : []), { kind, ...settings }]
}

const asText = (rows) => rows.map((row) => row.map((value) => (value === null ? null : String(value))))

/** Which rows a sample takes is the engine's choice. They must be so many of the table's, in its order. */
async function sampled(table, size, content, steps) {
  const { rows } = await shaped(content, ...steps)
  const all = asText(table.rows).map((row) => JSON.stringify(row))
  let place = -1
  const picked = rows.map((row) => {
    place = all.indexOf(JSON.stringify(row), place + 1)
    expect(place).not.toBe(-1)
    return table.rows[place]
  })
  expect(picked).toHaveLength(Math.min(size, all.length))
  return { ...table, rows: picked }
}

async function analysisOf(source, length, pick) {
  const steps = []
  let table = source
  while (steps.length < length && table.rows.length < 100) {
    for (const step of stepsFor(pick(KINDS), table, pick)) {
      let other
      if (step.kind === 'join' || step.kind === 'append') {
        const from = pick([source, sourceOf(pick)])
        other = await analysisOf(from, Math.min(length - 1, pick([0, 1, 2])), pick)
        step.table = refOf(from.content, other.steps)
        if (step.on) {
          step.on[0].right = stepsFor('recode', other, pick)[0].columns[0]
          // A name that a hidden column has would get another number.
          step.columns = other.names.filter((name) => name !== step.on[0].right && name[0] !== '#')
        }
      }
      steps.push(step)
      table =
        step.kind === 'sample'
          ? await sampled(table, step.size, source.content, steps)
          : REFERENCE[step.kind](table, step, other)
    }
  }
  return { ...table, steps }
}

describe('any steps in any order give the grid, the profile and Convert what plain loops do', () => {
  test.each(range(40))('with seed %i', async (seed) => {
    const lots = await fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 3000 })
    const pick = (choices) => choices[lots.pop() % choices.length]
    const source = sourceOf(pick)
    const { names, rows, steps } = await analysisOf(source, pick([2, 4, 6]), pick)
    const story = `${source.content}${JSON.stringify(steps)}`
    const table = await tableOf(source.content)
    const grid = await shaped(table, ...steps)
    expect([grid.names, grid.rows], story).toEqual([names, asText(rows).slice(0, 1000)])
    expect(await written(table, steps), story).toEqual(asText(rows))

    const { relation } = await shaper.result({ table, steps })
    const values = rows.map((row) => row.at(-1))
    expect(
      await profileByQuery(shaper.database, relation.from, null, relation.column(names.at(-1))),
      story,
    ).toMatchObject({
      nulls: values.filter((value) => value === null).length,
      distinct: new Set(values.filter((value) => value !== null)).size,
    })
  })
})
