import { constants, existsSync, readFileSync, realpathSync } from 'node:fs'
import { chmod, copyFile, mkdir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises'
import { createRequire, findPackageJSON } from 'node:module'
import { machine, type } from 'node:os'
import { dirname, join, relative } from 'node:path'
import type { Cluster } from '../../../contract/cluster.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import { atOnce } from '../../jobs/at-once.ts'
import type { Meter } from '../../jobs/meter.ts'
import { makeSharedFolder } from '../storage.ts'
import { ENGINE_SOURCES, engineIdOf } from './engine-id.ts'

/** Set by the build. */
declare const SLUICE_ENGINE_ID: string | undefined

const ROOT = dirname(findPackageJSON(import.meta.url)!)
const BUILT_ID = typeof SLUICE_ENGINE_ID === 'string' ? SLUICE_ENGINE_ID : undefined
const ENTRY = BUILT_ID ? 'out/main/executor.js' : 'src/engine/cluster/ingest/executor.ts'
/** Executors reach no database, and keep no catalog. */
const DESKTOP_LIBRARIES = /^(@clickhouse\/|better-sqlite3|hive-driver|thrift|mysql2|node$|oracledb|pg($|-))/
const UNNEEDED = /\.(d\.[cm]?ts|map)$|-musl[\\/]/
/** Executors run what lies in the folder of kits, so it is never left for everyone to write. */
const NOT_FOR_OTHERS = 0o7775
const FILES_AT_ONCE = 16

const RUN = `#!/bin/sh
kit=$(dirname "$0")
export NODE_COMPILE_CACHE="\${HOME:+$HOME/.cache/sluice/code}" UV_THREADPOOL_SIZE=16
exec "$kit/node" "$kit/${ENTRY}"
`

/** As `uname -s` and `uname -m` say it. */
export const PLATFORM = `${type()}-${machine()}`

let engineId = BUILT_ID

/** Undefined for storage in S3, from which no program runs. */
export const kitsOf = ({ storage }: Cluster): string | undefined =>
  isBucketUrl(storage) ? undefined : join(storage, 'kits')

/** This engine's kit, up to its platform. */
export const kitStem = (): string => `sluice-${(engineId ??= `${engineIdOf(ROOT)}-source`)}-`

/** The folders of the libraries that a package needs, at any depth, each with its place in a kit. */
function librariesOf(root: string): Map<string, string> {
  const found = new Map<string, string>()
  function visit(folder: string, place: string): void {
    const { dependencies, optionalDependencies } = JSON.parse(
      readFileSync(join(folder, 'package.json'), 'utf8'),
    )
    const lookIn = createRequire(join(folder, 'package.json')).resolve.paths('library')!
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      const library = lookIn.map((each) => join(each, name)).find(existsSync)
      if (!library || name.startsWith('@types/') || DESKTOP_LIBRARIES.test(name)) continue
      const real = realpathSync(library)
      if (found.has(real)) continue
      const isNested = library === join(folder, 'node_modules', name)
      const owner = [...found].find(([other]) => library === join(other, 'node_modules', name))?.[1]
      found.set(real, join(isNested ? place : (owner ?? ''), 'node_modules', name))
      visit(real, found.get(real)!)
    }
  }
  visit(root, '')
  return found
}

/** By its place in a kit. */
async function filesOfKit(): Promise<Map<string, string>> {
  // In the window, this process is Electron.
  const node = process.versions.electron
    ? createRequire(import.meta.url).resolve('node/bin/node')
    : process.execPath
  const files = new Map([['node', node]])
  const own = (BUILT_ID ? [dirname(ENTRY)] : ENGINE_SOURCES).map((place) => [join(ROOT, place), place])
  for (const [folder, place] of [...own, ...librariesOf(ROOT)]) {
    for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name)
      const name = relative(folder, path)
      if (entry.isFile() && !UNNEEDED.test(join(place, name)) && !name.startsWith('node_modules'))
        files.set(join(place, name), path)
    }
  }
  return files
}

/** Puts Node, the engine and its libraries into a folder of `kits`, whole or not at all. Gives that folder. */
export async function buildKit(kits: string, meter: Meter, signal?: AbortSignal): Promise<string> {
  const kit = join(kits, kitStem() + PLATFORM)
  if (existsSync(kit)) return kit
  if (process.platform !== 'win32' && kits.includes('\\'))
    throw new SluiceError(
      'unsupported',
      `Node cannot run the engine from ${kits}, since it holds a backslash.`,
      {
        advice: 'Choose another folder.',
      },
    )
  await makeSharedFolder(kits, NOT_FOR_OTHERS)
  const [staged, files] = [join(kits, `.partial-${crypto.randomUUID()}`), await filesOfKit()]
  try {
    const folders = new Set([staged])
    for (const place of files.keys())
      for (let folder = dirname(place); folder !== '.'; folder = dirname(folder))
        folders.add(join(staged, folder))
    // Whatever this user's mask is, the executors' user must be able to read it.
    for (const folder of [...folders].sort()) await mkdir(folder).then(() => chmod(folder, 0o755))
    let done = 0
    await atOnce(files, FILES_AT_ONCE, signal, async ([place, path]) => {
      await copyFile(path, join(staged, place), constants.COPYFILE_FICLONE)
      meter.advance('Sending the engine', ++done / files.size, (await stat(path)).size, 0)
    })
    for (const [name, text] of Object.entries({ 'package.json': '{ "type": "module" }\n', run: RUN }))
      await writeFile(join(staged, name), text).then(() => chmod(join(staged, name), 0o755))
    // Another job may have been quicker.
    await rename(staged, kit).catch((error) => existsSync(kit) || Promise.reject(error))
  } finally {
    await rm(staged, { recursive: true, force: true })
  }
  return kit
}
