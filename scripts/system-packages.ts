import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** Debian's and Ubuntu's package for each program that the tests run. */
const PROGRAM_PACKAGES = {
  bzip2: 'bzip2',
  lbzip2: 'lbzip2',
  gzip: 'gzip',
  zstd: 'zstd',
  xz: 'xz-utils',
  zip: 'zip',
  tar: 'tar',
  '7zz': '7zip',
  'xvfb-run': 'xvfb',
  xauth: 'xauth',
  // Debian keeps PostgreSQL's own programs off the PATH. This one comes with them.
  pg_lsclusters: 'postgresql',
  'clickhouse-server': 'clickhouse-server',
  mariadbd: 'mariadb-server',
  openssl: 'openssl',
  strace: 'strace',
  nginx: 'nginx-light',
  readelf: 'binutils',
  'desktop-file-validate': 'desktop-file-utils',
  'update-mime-database': 'shared-mime-info',
}
export type Program = keyof typeof PROGRAM_PACKAGES

/** These bring the rest of Electron's libraries with them. */
const LIBRARY_PACKAGES = {
  'libgtk-3.so.0': 'libgtk-3-0',
  'libnss3.so': 'libnss3',
  'libasound.so.2': 'libasound2',
  'libgbm.so.1': 'libgbm1',
  'libudev.so.1': 'libudev1',
}

function isOnPath(program: string): boolean {
  const file = process.platform === 'win32' ? `${program}.exe` : program
  // Debian has servers where only root's PATH looks.
  return [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'].some((folder) =>
    existsSync(join(folder, file)),
  )
}

/** Installs the packages when run as root on Debian or Ubuntu, and otherwise names them. */
function install(packages: string[]): void {
  if (packages.length === 0) return
  const names = packages.join(' ')
  if (process.getuid?.() !== 0 || !isOnPath('apt-get')) {
    throw new Error(`System packages are missing. On Debian or Ubuntu, run: sudo apt-get install ${names}`)
  }
  console.error(`Installing ${names}`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  for (const args of [['update'], ['install', '--yes', '--no-install-recommends', ...packages]]) {
    execFileSync('apt-get', ['-qq', ...args], { env, stdio: ['ignore', 'ignore', 'inherit'] })
  }
}

/** Sees to it that `programs` can run, and on Linux also `electron`, if given. */
export function requireSystemPackages(programs: Program[], electron?: string): void {
  const linked =
    electron && process.platform === 'linux' ? spawnSync('ldd', [electron]).stdout.toString() : ''
  install([
    ...programs.filter((program) => !isOnPath(program)).map((program) => PROGRAM_PACKAGES[program]),
    ...Object.entries(LIBRARY_PACKAGES)
      .filter(([library]) => linked.includes(`${library} => not found`))
      .map(([, name]) => name),
  ])
}
