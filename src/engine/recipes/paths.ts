import { isAbsolute, parse, relative, resolve, sep } from 'node:path'
import type { Cluster } from '../../contract/cluster.ts'
import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import type { Source } from '../../contract/recipe.ts'
import { type RecipeFile, withTables } from '../../contract/recipe-file.ts'
import type { TableRef } from '../../contract/steps.ts'
import { plainOptions } from '../catalog/settings.ts'
import { located } from '../s3/locations.ts'
import { withServerPaths } from '../databases/server.ts'

type Move = (path: string) => string

/** Its storage has one path on every machine, so that never moves. */
const movedCluster = (cluster: Cluster | undefined, move: Move): { cluster?: Cluster } =>
  cluster?.caFile ? { cluster: { ...cluster, caFile: move(cluster.caFile) } } : {}

function movedSource({ path, parts, query, ...rest }: Source, move: Move): Source {
  if (query?.server) return { path, query: { ...query, server: withServerPaths(query.server, move) } }
  if (query) {
    const tables = query.tables.map((table) => moved(table, move))
    return { path, query: { ...query, tables, ...movedCluster(query.cluster, move) } }
  }
  return {
    path: move(path),
    ...rest,
    ...(parts && { parts: parts.map(move) }),
    ...movedCluster(rest.cluster, move),
  }
}

export function moved<Table extends TableRef>(table: Table, move: Move): Table {
  const { source, read, steps } = table
  return {
    ...table,
    source: movedSource(source, move),
    ...(read && { read: plainOptions(read) }),
    ...(steps && { steps: withTables(steps, (other) => moved(other, move)) }),
  }
}

function withPaths(recipe: RecipeFile, move: Move): RecipeFile {
  const { output } = recipe
  return { ...moved(recipe, move), ...(output && { output: { ...output, path: move(output.path) } }) }
}

export const withAbsolutePaths = (recipe: RecipeFile, folder: string): RecipeFile =>
  withPaths(recipe, (path) => located(path, folder))

/** What lies in the recipe's folder, or in the one above as a project's data may, is likely to move with it. */
export function withPortablePaths(recipe: RecipeFile, folder: string): RecipeFile {
  const above = resolve(folder, '..')
  const project = above === parse(above).root ? folder : above
  return withPaths(withAbsolutePaths(recipe, folder), (path) =>
    !isBucketUrl(path) && isWithin(project, path) ? relative(folder, path).replaceAll(sep, '/') || '.' : path,
  )
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return !isAbsolute(way) && way.split(sep)[0] !== '..'
}
