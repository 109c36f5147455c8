import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { partitionedTable } from '../../src/contract/partitions.ts'
import { partsOf, sourceName } from '../../src/engine/ingest/table.ts'
import { filesBelow } from '../../src/engine/workspace/contents.ts'
import { checking, messages } from '../checks/checking.ts'
import { newFolder, pyarrow, readSources } from './helpers.ts'

const tableIn = async (folder) =>
  partitionedTable((await filesBelow(folder)).map((path) => ({ name: relative(folder, path), path })))

function folderOf(files) {
  const folder = newFolder()
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  return folder
}

test("pyarrow's partitioned folder opens with the columns that its folders name", async () => {
  const folder = join(newFolder(), 'sales')
  await pyarrow(
    `import pyarrow as pa, datetime as d, sys
table = pa.table({'n': [1, 2, 3], 'year': [2021] * 3, 'day': [d.date(2021, 1, n) for n in (1, 2, 3)],
  'code': ['007', "a/b 50%'é", None]})
pq.write_to_dataset(table, sys.argv[1], partition_cols=['year', 'day', 'code'])
print(0)`,
    folder,
  )
  writeFileSync(join(folder, '_SUCCESS'), '')
  const source = await tableIn(folder)
  const table = await readSources(partsOf(source))
  expect([sourceName(source), table.names, table.types]).toEqual([
    'sales',
    ['n', 'year', 'day', 'code'],
    ['integer', 'integer', 'date', 'text'],
  ])
  expect(table.cells).toEqual([
    ['1', '2021', '2021-01-01', '007'],
    ['2', '2021', '2021-01-02', "a/b 50%'é"],
    ['3', '2021', '2021-01-03', null],
  ])
})

test('so does one of text, where a column that the files hold is theirs', async () => {
  const folder = folderOf({ 'k=-1/N=5/a.csv': 'n\n1\n2\n', 'k=20/N=6/a.csv': 'n\n3\n' })
  const table = await readSources(partsOf(await tableIn(folder)))
  expect([table.names, table.types[1], table.cells]).toEqual([
    ['n', 'k'],
    'integer',
    [
      ['1', '-1'],
      ['2', '-1'],
      ['3', '20'],
    ],
  ])
})

test('rows that differ only in their partition are no duplicates', async () => {
  const folder = folderOf({ 'k=1/a.csv': 'n,m\n1,2\n1,2\n', 'k=2/a.csv': 'n,m\n1,2\n' })
  const { findings } = await checking(await filesBelow(folder))
  expect(messages(await findings('duplicateRows'))).toEqual(['1 row repeats an earlier row exactly.'])
})

test.each([[['k=1/a', 'b']], [['k=1/a', 'j=1/a']], [['x/k=1/a', 'y/k=1/a']], [['a', 'b']], [['_SUCCESS']]])(
  '%j is no partitioned table',
  async (names) => {
    expect(await tableIn(folderOf(Object.fromEntries(names.map((name) => [name, '']))))).toBeUndefined()
  },
)
