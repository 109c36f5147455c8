import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { OUTPUT_FORMATS, outputExtension } from '../../src/contract/recipe.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { filesIn } from '../../src/engine/export/manifest.ts'
import { parquetOf } from '../../src/engine/ingest/table.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import { accessOf, cellsOf, executorsHere, leftIn, readHere, readThere } from './executors.ts'

const sources = ['id,kind,x\n1,a,1.5\n2,b,\n3,too,many,fields\n', 'id,kind,x\n4,a,2\n5,"c,""d",3\n'].map(
  (content, place) => ({ path: fileOf(content, `${place}.csv`), name: `${place}.csv` }),
)
const access = accessOf()
const [there, here] = [await readThere(access, executorsHere(), sources), await readHere(sources)]

function written(output, { table = there, columns, ...executors } = {}) {
  const path = output.path ?? join(newFolder(), 'out')
  const onCluster = table.onCluster && { access, connect: executorsHere(executors) }
  const recipe = {
    version: 1,
    sources,
    read: {},
    columns,
    output: { ...output, path, inParts: Boolean(onCluster) },
  }
  return convert(recipe, newFolder(), new Meter(), table, undefined, { onCluster })
}

async function readBack(paths) {
  const table = await readHere(paths.map((path) => ({ path })))
  return [table.columns.map(({ name, type }) => [name, type.kind]), await cellsOf(parquetOf(table), table)]
}

test.each(Object.keys(OUTPUT_FORMATS))('parts in %s hold what the desktop writes', async (format) => {
  const settings = { format, codec: OUTPUT_FORMATS[format].codecs[0] }
  const columns = ['kind', 'id', 'x'].map((sourceName) => ({ sourceName, name: sourceName.toUpperCase() }))
  const [parts, whole] = [
    await written(settings, { columns, tries: 2 }),
    await written(settings, { columns, table: here }),
  ]
  const names = [0, 1].map((number) => `part-00000${number}${outputExtension(format, settings.codec)}`)
  expect(readdirSync(parts.path)).toEqual(['_sluice.json', ...names])
  expect(await readBack(names.map((name) => join(parts.path, name)))).toEqual(await readBack([whole.path]))
  expect(parts).toMatchObject({
    rows: { read: 5, kept: 4, setAside: 1 },
    rowsWritten: 4,
    parts: 2,
    caveats: whole.caveats,
  })
  expect(readFileSync(parts.rejectsPath, 'utf8')).toBe(readFileSync(whole.rejectsPath, 'utf8'))
  expect(leftIn(access.cluster.storage)).toHaveLength(1)
})

test('a SequenceFile’s keys go on counting from part to part', async () => {
  const { path } = await written({ format: 'sequencefile', codec: 'none' })
  const keyBefore = (bytes, value) => bytes.readBigInt64BE(bytes.indexOf(value) - 9)
  expect(keyBefore(readFileSync(join(path, 'part-000001.seq')), '{"id":4')).toBe(3n)
})

test('each part adds its file to the partitions', async () => {
  const conversion = await written({ format: 'parquet', codec: 'zstd', partitionBy: ['id'] })
  expect((await filesIn(conversion.path)).sort()).toEqual([
    '_sluice.json',
    ...[
      [1, 0],
      [2, 0],
      [4, 1],
      [5, 1],
    ].map(([id, part]) => `id=${id}/part-00000${part}.parquet`),
  ])
  expect(conversion.partitions).toBe(4)
})

test('an earlier output is replaced only when asked, and never if it holds other files', async () => {
  const { path } = await written({ format: 'csv', codec: 'none' })
  const again = { path, format: 'orc', codec: 'zstd' }
  expect(await failureOf(written(again))).toMatchObject({ kind: 'exists' })
  await written({ ...again, replace: true })
  expect(readdirSync(path)).toEqual(['_sluice.json', 'part-000000.orc', 'part-000001.orc'])
  writeFileSync(join(path, 'mine'), '')
  expect((await failureOf(written({ ...again, replace: true }))).message).toContain('did not write')
})

test('a part that cannot be written publishes nothing', async () => {
  const path = join(newFolder(), 'out')
  const columns = ['id', 'x'].map((name) => ({ sourceName: name, name }))
  const failure = await failureOf(written({ path, format: 'sequencefile', codec: 'none' }, { columns }))
  expect(failure.message).toContain('"x" in row 2')
  expect(existsSync(path) || readdirSync(dirname(path)).length > 0).toBe(false)
})

test('without a cluster to write it, the table is refused and not written empty', async () => {
  const output = { path: join(newFolder(), 'out.csv'), format: 'csv', codec: 'none' }
  const failure = await failureOf(
    convert({ version: 1, sources, read: {}, output }, newFolder(), new Meter(), there),
  )
  expect(failure.message).toContain('they are on the cluster')
})
