import {
  copyFileSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { toFailure } from '../../src/contract/errors.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { readNow } from '../../src/engine/workspace/read-now.ts'
import { Workspace } from '../../src/engine/workspace/workspace.ts'
import { database, failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { faultsOfOutput, ledger } from './ledgers.ts'

const CSV = { format: 'csv', codec: 'none' }
/** Whole seconds, which `utimes` restores exactly. */
const LONG_AGO = 1e9

function rewriteUnseen(path, bytes) {
  expect(bytes.length).toBe(statSync(path).size)
  writeFileSync(path, bytes, { flag: 'r+' })
  utimesSync(path, LONG_AGO, LONG_AGO)
}

const CHANGES = {
  removed: (path) => rmSync(path),
  truncated: (path) => truncateSync(path, 100),
  'replaced by a rename': (path, other) => {
    utimesSync(other, LONG_AGO, LONG_AGO)
    renameSync(other, path)
  },
  'rewritten with its size and time': (path, other) => rewriteUnseen(path, readFileSync(other)),
}

/** Two Parquet files of one size, with other values and statistics. */
async function parquetPair() {
  const paths = [join(newFolder(), 'rows.parquet'), join(newFolder(), 'rows.parquet')]
  for (const [place, path] of paths.entries())
    await database.rows(
      `COPY (SELECT range + ${place * 1000} AS n FROM range(100)) TO '${path}' (COMPRESSION uncompressed)`,
    )
  return paths
}

const PAIRS = {
  CSV: async () => [fileOf(ledger(100, 1).text), fileOf(ledger(100, 3).text)],
  'Parquet, which is read where it lies,': parquetPair,
}

describe.each(Object.keys(PAIRS))('%s', (format) => {
  test.each(Object.keys(CHANGES))('gives no output if it is %s during a conversion', async (change) => {
    const [path, other] = await PAIRS[format]()
    utimesSync(path, LONG_AGO, LONG_AGO)
    let hasChanged = false
    const changeOnce = () => {
      if (!hasChanged) CHANGES[change](path, other)
      hasChanged = true
    }
    const folder = newFolder()
    const recipe = {
      version: 1,
      sources: [{ path }],
      read: {},
      output: { ...CSV, path: join(folder, 'out') },
    }
    // Text is changed as it is read, and Parquet once it has been described.
    const meter = { restart() {}, advance: changeOnce }
    expect(await failureOf(convert(recipe, newFolder(), meter, undefined, changeOnce))).toMatchObject({
      kind: change === 'removed' ? 'not-found' : 'changed',
      message: expect.stringContaining(path),
    })
    expect(readdirSync(folder)).toEqual([])
  })
})

test('Parquet that is rewritten with its size and time is refused, and then queried as it is now', async () => {
  const { api, open } = start()
  const [path, other] = await parquetPair()
  utimesSync(path, LONG_AGO, LONG_AGO)
  const { view } = await open(path)
  const steps = [{ kind: 'filter', conditions: [], expression: 'n >= 1000' }]
  const counts = async () => [
    await api.count({ ...view, steps }),
    (await api.profile({ ...view, search: '0' }, 'n')).max,
  ]
  expect(await counts()).toEqual([0, '90'])
  rewriteUnseen(path, readFileSync(other))
  expect((await failureOf(counts())).kind).toBe('changed')
  await open(path)
  expect(await counts()).toEqual([100, '1099'])
})

test('a file that another program has locked is named', () => {
  expect(toFailure(Object.assign(new Error(), { code: 'EBUSY', path: 'a.csv' })).message).toBe(
    'Another program has locked the file: a.csv',
  )
})

describe('a dataset that a command is converting', () => {
  const readIn = async (workspace, path) =>
    (await readNow(workspace, { path }, {}, workspace.newWorkFolder(), new Meter())).dataset

  test.each(['removed', 'read again'])(
    'stays whole if it is %s in the window, and goes afterwards',
    async (what) => {
      const [home, first] = [newFolder(), ledger(100, 1)]
      const [command, window, path] = [new Workspace(home), new Workspace(home), fileOf(first.text)]
      const dataset = await readIn(command, path)
      copyFileSync(fileOf(ledger(100, 2).text), path)
      if (what === 'removed') window.remove([dataset.id])
      else await readIn(window, path)
      const output = { ...CSV, path: join(newFolder(), 'out.csv') }
      await convert({ version: 1, sources: [], read: {}, output }, newFolder(), new Meter(), dataset)
      expect(faultsOfOutput(output.path, [first])).toEqual([])
      command.close()
      expect(readdirSync(join(home, 'datasets'))).toEqual(window.list().map(({ revision }) => revision))
      window.close()
    },
  )

  test('is read again if its stored rows were deleted', async () => {
    const [workspace, path] = [new Workspace(newFolder()), fileOf('a\n1\n')]
    rmSync((await readIn(workspace, path)).folder, { recursive: true })
    expect(readdirSync((await readIn(workspace, path)).folder)).toContain('data.parquet')
    workspace.close()
  })
})
