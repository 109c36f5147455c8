import { SluiceError } from '../../contract/errors.ts'
import type { StepSettings } from '../../contract/steps.ts'
import { distinctNames } from '../columns/names.ts'
import { sourceName } from '../ingest/table.ts'
import { quoteName } from '../query/sql.ts'
import { firstFew } from '../text/words.ts'
import { asOneType } from './exact.ts'
import { columnOf, type Frame, freeNames, type Id, named, OTHER_ROWS } from './frame.ts'
import { isLarge, type Scope } from './scope.ts'

const MAX_NAMED = 5

const within = ({ name }: Frame, column: string): string => `${name}.${quoteName(column)}`

/** The frame with its order told by its ids alone. */
const unsorted = async (scope: Scope, frame: Frame): Promise<Frame> =>
  frame.sortKeys.length > 0 ? scope.numbered(frame, undefined, 'sorted') : frame

async function hasRepeats(scope: Scope, frame: Frame, keys: string[]): Promise<boolean> {
  const present = keys.map((key) => `${key} IS NOT NULL`).join(' AND ')
  return (
    (await scope.count(
      [frame],
      `(SELECT 1 FROM ${frame.name} WHERE ${present} GROUP BY ${keys.join(', ')} HAVING count(*) > 1 LIMIT 1)`,
    )) > 0
  )
}

export async function join(
  scope: Scope,
  left: Frame,
  { table, how, on, columns }: StepSettings['join'],
): Promise<Frame> {
  const title = sourceName(table.source)
  const right = await unsorted(scope, await scope.tools.frameOf(table, `${scope.name}_`))
  if (on.length === 0) throw new SluiceError('usage', 'The join has no key.')
  const keys: string[][] = []
  for (const pair of on)
    keys.push(
      await asOneType(
        scope,
        { frame: left, column: columnOf(left, pair.left) },
        { frame: right, column: columnOf(right, pair.right, title) },
      ),
    )
  const frames = [left, right]
  const matched = `${right.name} ON ${keys.map(([one, other]) => `${one} = ${other}`).join(' AND ')}`
  const isCostly = left.isCostly || right.isCostly || isLarge(await scope.rowCount(right)) || how === 'full'
  if (how === 'anti')
    return scope.derive(frames, `SELECT *\nFROM ${left.name}\nANTI JOIN ${matched}`, {
      ...OTHER_ROWS,
      isCostly,
    })

  scope.tell(frames, `${left.name} ANTI JOIN ${matched}`, 'row', (many) =>
    how === 'inner' ? `Left out ${many} with no match.` : `Found no match for ${many}.`,
  )
  const repeats = await hasRepeats(
    scope,
    right,
    keys.map(([, key]) => key),
  )
  if (repeats)
    scope.notices.push(async () => [
      {
        level: 'warning',
        message: `A key occurs more than once in ${title}, so a row that matches it is repeated.`,
      },
    ])
  const others =
    columns?.map((name) => columnOf(right, name, title)) ??
    right.columns.filter(({ name }) => !on.some((pair) => pair.right === name))
  const matchIds = repeats || how === 'full' ? right.ids : []
  const names = freeNames(left, [...others.map(({ name }) => name), ...matchIds.map(() => '#match'), '#part'])
  const renamed = others.flatMap(({ name }, index) =>
    name === names[index] ? [] : `${name} of ${title} is named ${names[index]}.`,
  )
  if (renamed.length > 0)
    scope.notices.push(async () => [{ level: 'info', message: renamed.slice(0, MAX_NAMED).join(' ') }])
  const added = [
    ...others.map(({ name }) => within(right, name)),
    ...matchIds.map(({ name }) => `coalesce(${within(right, name)}, 0)`),
  ]
  const ids = [
    ...left.ids,
    ...matchIds.map(({ span }, index) => ({ name: names[others.length + index], span })),
  ]
  let all = `${left.name}.*`
  if (how === 'full') {
    const merged = new Map([
      ...on.map((pair, index): [string, string] => [pair.left, keys[index].join(', ')]),
      ...left.ids.map(({ name }): [string, string] => [name, `${within(left, name)}, 0`]),
    ])
    all += ` REPLACE (${[...merged].map(([name, values]) => `coalesce(${values}) AS ${quoteName(name)}`).join(', ')})`
    // The other table's unmatched rows come last.
    added.push(`(${within(left, left.ids[0].name)} IS NULL)::INTEGER`)
    ids.unshift({ name: names.at(-1)!, span: 2 })
  }
  const type = { left: 'LEFT', inner: 'INNER', full: 'FULL' }[how]
  const select = `SELECT ${[all, ...added.map((sql, index) => named(sql, names[index]))].join(', ')}\nFROM ${left.name}\n${type} JOIN ${matched}`
  const codeTables = [...left.codeTables, ...right.codeTables]
  return scope.derive(frames, select, {
    ...((repeats || how !== 'left') && OTHER_ROWS),
    ids,
    isCostly,
    codeTables,
  })
}

export async function append(scope: Scope, frame: Frame, { table }: StepSettings['append']): Promise<Frame> {
  const frames = [
    await unsorted(scope, frame),
    await unsorted(scope, await scope.tools.frameOf(table, `${scope.name}_`)),
  ]
  const [first, second] = frames.map(
    ({ columns }) => new Map(columns.map((column) => [column.name.toLowerCase(), column])),
  )
  const [values, names, lone]: [string[][], string[], string[]] = [[], [], []]
  for (const key of new Set([...first.keys(), ...second.keys()])) {
    const pair = [first.get(key), second.get(key)]
    names.push((pair[0] ?? pair[1]!).name)
    if (pair[0] && pair[1])
      values.push(
        await asOneType(scope, { frame: frames[0], column: pair[0] }, { frame: frames[1], column: pair[1] }),
      )
    else {
      values.push(pair.map((column) => column?.sql ?? 'NULL'))
      lone.push(names.at(-1)!)
    }
  }
  if (lone.length > 0) {
    const listed = firstFew(lone, MAX_NAMED)
    scope.notices.push(async () => [
      {
        level: 'warning',
        message: `In only one of the tables, and so missing in the other’s rows: ${listed}.`,
      },
    ])
  }
  // The ids line up from the right, after one that tells the tables apart.
  const width = Math.max(...frames.map(({ ids }) => ids.length))
  const pairs = Array.from({ length: width }, (_, place) =>
    frames.map(({ ids }): Id | undefined => ids[place - width + ids.length]),
  )
  const idNames = distinctNames([...names, '#part', ...pairs.map(() => '#row')]).slice(names.length)
  const spans = pairs.map((pair) => Math.max(...pair.map((id) => (id ? (id.span ?? NaN) : 1))) || undefined)
  values.push(['0', '1'], ...pairs.map((pair) => pair.map((id) => (id ? quoteName(id.name) : '0'))))
  const selects = frames.map(({ name }, side) => {
    const own = values.map((pair, index) =>
      named(pair[side].replace(new RegExp(`^${name}\\.`), ''), [...names, ...idNames][index]),
    )
    return `SELECT ${own.join(', ')}\nFROM ${name}`
  })
  return scope.derive(frames, selects.join('\nUNION ALL\n'), {
    ...OTHER_ROWS,
    ids: [2, ...spans].map((span, index) => ({ name: idNames[index], span })),
    isCostly: frames.some(({ isCostly }) => isCostly),
    codeTables: frames.flatMap(({ codeTables }) => codeTables),
  })
}
