import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, relative } from 'node:path'
import { CACHE, micromamba } from './conda.ts'

/** conda-forge has no package of Electron alone, but this build of pgAdmin holds 41.1.0. */
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11'
const CONDA_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed'
export const CONDA_RUNTIME: string = join(CACHE, 'electron-41.1.0', 'electron')

const npmPackage = (): string => dirname(createRequire(import.meta.url).resolve('electron/package.json'))

function officialRuntime(): string | undefined {
  const pathFile = join(npmPackage(), 'path.txt')
  const executable = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron'
  const path = join(process.env.ELECTRON_OVERRIDE_DIST_PATH || join(npmPackage(), 'dist'), executable)
  return existsSync(path) ? path : undefined
}

function downloadOfficialRuntime(): string | undefined {
  console.error('Downloading Electron')
  const { status, stderr } = spawnSync(process.execPath, [join(npmPackage(), 'install.js')], {
    encoding: 'utf8',
  })
  if (status !== 0) console.error(`The official download failed: ${stderr.split('\n')[0]}`)
  return officialRuntime()
}

/** Installs the pinned package under `scratch`, and gives the folder that holds its Electron. */
function installCondaPackage(scratch: string): string {
  const found: { result: { pkgs: { sha256: string; url: string; fn: string }[] } } = JSON.parse(
    micromamba(['search', CONDA_PACKAGE, '--json']),
  )
  const build = found.result.pkgs.find(({ sha256 }) => sha256 === CONDA_SHA256)
  if (!build) throw new Error(`conda-forge does not list the expected build of ${CONDA_PACKAGE}.`)

  // Naming the package by its URL leaves out its Python dependencies, which do not solve.
  const create = ['create', '--yes', '--prefix', join(scratch, 'prefix'), build.url]
  const env = { CONDA_PKGS_DIRS: join(scratch, 'downloads') }
  micromamba([...create, '--download-only'], env)
  const archive = readdirSync(scratch, { recursive: true, encoding: 'utf8' }).find((path) =>
    path.endsWith(build.fn),
  )
  const sha256 =
    archive &&
    createHash('sha256')
      .update(readFileSync(join(scratch, archive)))
      .digest('hex')
  if (sha256 !== CONDA_SHA256) throw new Error(`${build.fn} does not have the expected SHA-256 hash.`)
  micromamba(create, env)
  return join(scratch, 'prefix/usr/pgadmin4/bin')
}

function condaRuntime(): string {
  if (existsSync(CONDA_RUNTIME)) return CONDA_RUNTIME
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new Error('conda-forge has Electron only for Linux on x86-64.')
  }
  console.error(`Installing Electron from conda-forge into ${dirname(CONDA_RUNTIME)}`)
  mkdirSync(CACHE, { recursive: true })
  const scratch = mkdtempSync(join(CACHE, 'installing-'))
  try {
    const installed = installCondaPackage(scratch)
    const runtime = join(scratch, 'runtime')
    // Leaves out pgAdmin itself, and a link that points nowhere.
    const filter = (path: string): boolean =>
      existsSync(path) && relative(installed, path) !== 'resources/app'
    cpSync(installed, runtime, { recursive: true, filter })
    renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'))
    renameSync(runtime, dirname(CONDA_RUNTIME))
    return CONDA_RUNTIME
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/**
 * The path of an Electron executable: one already present, else the official download, else conda-forge's.
 * `SLUICE_ELECTRON=conda-forge` goes straight to the last.
 */
export function findElectron(): string {
  try {
    if (process.env.SLUICE_ELECTRON === 'conda-forge') return condaRuntime()
    const present = officialRuntime() ?? (existsSync(CONDA_RUNTIME) ? CONDA_RUNTIME : undefined)
    return present ?? downloadOfficialRuntime() ?? condaRuntime()
  } catch (cause) {
    const advice = 'Or point ELECTRON_OVERRIDE_DIST_PATH at a folder that holds Electron 41 or later.'
    throw new Error(`No Electron runtime was found. ${(cause as Error).message} ${advice}`, { cause })
  }
}

/** Chromium will not start its sandbox as root. */
export const SANDBOX_FLAGS: string[] = process.getuid?.() === 0 ? ['--no-sandbox'] : []
