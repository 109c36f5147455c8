// Puts local tables on the tests' cluster, and queries both with one engine.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { Clusters } from '../../../src/engine/cluster/query/clusters.ts'
import { outlineOf, sparkPathOf } from '../../../src/engine/cluster/table.ts'
import { parquetOf } from '../../../src/engine/ingest/table.ts'
import { Database } from '../../../src/engine/query/database.ts'
import { between, readParquet } from '../../../src/engine/query/sql.ts'
import { newFolder, range } from '../../engine/helpers.ts'
import { sharedSpark } from '../../servers/spark.ts'

export const spark = await sharedSpark()
export const cluster = { ...spark.cluster, storage: mkdtempSync(join(spark.cluster.storage, 'queries [a] ')) }
export const clusters = new Clusters(async () => ({}))
export const database = await Database.open(join(newFolder(), 'spill'), 1000, undefined, clusters)
afterAll(async () => {
  await clusters.close()
  rmSync(cluster.storage, { recursive: true, force: true })
  await spark.stop()
})

/** The same table in parts, whose names and sizes say nothing of their order. */
export async function onCluster(table, partCount = 3, at = cluster) {
  const [folder, place] = [newFolder(), join(cluster.storage, crypto.randomUUID())]
  mkdirSync(place)
  const from = readParquet(parquetOf(table))
  await database.copy(`FROM ${from} LIMIT 0`, outlineOf({ folder }))
  const size = Math.ceil(table.rows.kept / partCount)
  const parts = []
  for (const index of range(partCount)) {
    const name = `${crypto.randomUUID()}.parquet`
    parts.push({
      name,
      rows: await database.copy(`FROM ${from} WHERE ${between(index * size, size)}`, join(place, name)),
    })
  }
  return clusters.mount({
    ...table,
    folder,
    inPlace: null,
    onCluster: { cluster: at, folder: sparkPathOf(place), parts },
  })
}

/** The tolerance that the docs state for sums of floats and the functions of mathematics. */
export const TOLERANCE = 1e-11

export const isClose = (one, other) =>
  one === other || Math.abs(Number(one) - Number(other)) <= TOLERANCE * Math.abs(Number(other))
