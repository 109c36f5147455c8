import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { type Bucket, objectUrl } from '../../contract/feeds/bucket.ts'
import type { Conversion } from '../../contract/jobs.ts'
import { isFolderOutput, type Output, type Recipe } from '../../contract/recipe.ts'
import { alreadyExists, filesBeside, foreignFiles, pathBeside } from '../export/destination.ts'
import { filesIn, listedIn, MANIFEST } from '../export/manifest.ts'
import { sourceInTheWay } from '../export/source-guard.ts'
import type { Meter } from '../jobs/meter.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Connection } from './client.ts'
import { plainName, versionOf } from './copies.ts'
import { located, splitUrl } from './locations.ts'
import { listObjects } from './objects.ts'
import { publishFiles, takenAmong } from './publish.ts'
import { readRange } from './ranges.ts'

const MAX_MANIFEST_BYTES = 16 << 20

/** A conversion to a bucket is written in the workspace, and then uploaded. */
export interface Outlet extends Disposable {
  /** For the conversion to write. */
  output: Output
  /** Gives the conversion as it then lies in the bucket. */
  upload(conversion: Conversion, signal: AbortSignal, meter: Meter): Promise<Conversion>
}

/** The objects of an earlier partitioned output. Fails if there are others among them, beside its successor's `own`. */
async function earlierPartitions(connection: Connection, name: string, own: Set<string>): Promise<string[]> {
  const start = `${name}/`
  const manifestKey = start + MANIFEST
  const [hasManifest] = await takenAmong(connection, [manifestKey])
  const keys: string[] = []
  let listed = new Set<string>()
  for await (const page of listObjects(connection, start)) {
    for (const { key, bytes, etag } of page.filter(({ key }) => !key.endsWith('/') && !own.has(key))) {
      keys.push(key)
      if (key !== manifestKey || bytes > MAX_MANIFEST_BYTES) continue
      const object = { url: objectUrl(connection.bucket, key), bytes, version: versionOf(etag) }
      listed = listedIn(new TextDecoder().decode(await readRange(connection, object, 0, bytes))) ?? listed
    }
    if (keys.length > 0 && !hasManifest) break
  }
  if (keys.every((key) => listed.has(key.slice(start.length)))) return keys
  throw foreignFiles(objectUrl(connection.bucket, name))
}

/** The keys that the output would replace. Fails unless it may. */
async function inTheWay(
  connection: Connection,
  name: string,
  { steps, output }: Recipe,
  sources: Set<string>,
  own = new Set<string>(),
): Promise<Set<string>> {
  const beside = filesBeside(steps).map((file) => pathBeside({ path: name }, file))
  const keys = isFolderOutput(output)
    ? [...(await earlierPartitions(connection, name, own)), ...(await takenAmong(connection, beside))]
    : await takenAmong(connection, [name, ...beside])
  const urls = keys.map((key) => objectUrl(connection.bucket, key))
  const source = urls.find((url) => sources.has(url))
  if (source) throw sourceInTheWay(source, 'is')
  if (urls.length > 0 && !output.replace)
    throw alreadyExists(keys[0].startsWith(`${name}/`) ? output.path : urls[0])
  return new Set(keys)
}

/** Fails before the work, where uploading would fail after it. `access` is over the way that the workspace knows. */
export async function openOutlet(
  workspace: Workspace,
  recipe: Recipe,
  access: Partial<Bucket> = {},
): Promise<Outlet> {
  const { buckets } = workspace.stores
  const { output, steps } = recipe
  const { folder, name } = splitUrl(output.path)
  if (/[\p{Cc}\\]/u.test(name))
    throw new SluiceError('usage', 'An output’s name cannot hold a backslash or a control character.')
  const sources = new Set(recipe.sources.map(({ path }) => buckets.copies.originOf(path)?.url ?? path))
  using parts = new DisposableStack()
  const connection = parts.use(await buckets.connect({ ...buckets.accessTo(folder), ...access }))
  // Only a listing tells a bucket that is not there from a key that is free.
  await listObjects(connection, name, { pageSize: 1 }).next()
  await inTheWay(connection, name, recipe, sources)
  const scratch = parts.adopt(workspace.newWorkFolder(), (path) => workspace.scratch.remove(path))
  const partsTo = { ...connection.bucket, url: located(output.path) }
  const local = {
    ...output,
    path: join(scratch, plainName(name)),
    replace: false,
    ...(output.inParts && { partsTo }),
  }
  const moved = (path: string): string => objectUrl(connection.bucket, name) + path.slice(local.path.length)
  /** Of the parts that a cluster's executors have uploaded. */
  async function keysSent(): Promise<Set<string>> {
    const listed = output.inParts ? listedIn(await readFile(join(local.path, MANIFEST), 'utf8'))! : []
    return new Set([...listed].flatMap((file) => (file === MANIFEST ? [] : `${name}/${file}`)))
  }
  const kept = parts.move()
  return {
    output: local,
    async upload(conversion, signal, meter) {
      const startedAt = performance.now()
      const own = isFolderOutput(output)
        ? [...(await filesIn(local.path)).filter((file) => file !== MANIFEST), MANIFEST].map(
            (file) => `/${file}`,
          )
        : ['']
      const files = [...filesBeside(steps).map((file) => pathBeside({ path: '' }, file)), ...own]
        .map((ending) => ({ key: name + ending, path: local.path + ending }))
        .filter(({ path }) => existsSync(path))
      // Objects may have been put there during the work.
      const replaced = await inTheWay(connection, name, recipe, sources, await keysSent())
      await publishFiles(connection, { files, replaced, signal, meter })
      const { path, rejectsPath, replacedPath, seconds, steps: outcome } = conversion
      return {
        ...conversion,
        path: moved(path),
        rejectsPath: rejectsPath && moved(rejectsPath),
        replacedPath: replacedPath && moved(replacedPath),
        steps: outcome && { ...outcome, codeTablePaths: outcome.codeTablePaths.map(moved) },
        seconds: seconds + (performance.now() - startedAt) / 1000,
      }
    },
    [Symbol.dispose]: () => kept.dispose(),
  }
}
