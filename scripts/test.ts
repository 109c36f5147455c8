// Usage: node scripts/test.ts [spark | unit|e2e [arguments for vitest or Playwright]]
import { spawnSync } from 'node:child_process'
import { installSpark, RUNNING_SPARK, startSpark } from '../test/servers/spark.ts'
import { findElectron } from './electron.ts'
import { pythonWith, TEST_PACKAGES } from './python.ts'
import { type Program, requireSystemPackages } from './system-packages.ts'

const ARCHIVERS: Program[] = ['bzip2', 'lbzip2', 'gzip', 'zstd', 'xz', 'zip', 'tar', '7zz']

const [only, ...runnerArguments] = process.argv.slice(2)
const unit = only !== 'e2e'
const endToEnd = only !== 'unit'
// Even on a desktop, so that the tests' windows take no focus and have a known size.
const virtualDisplay = endToEnd && process.platform === 'linux'

function run([command, ...args]: string[]): void {
  const { status } = spawnSync(command, args, { stdio: 'inherit', shell: process.platform === 'win32' })
  if (status !== 0) process.exit(status ?? 1)
}

try {
  const display: Program[] = virtualDisplay ? ['xvfb-run', 'xauth'] : []
  requireSystemPackages([...ARCHIVERS, ...display], endToEnd ? findElectron() : undefined)
  if (unit) pythonWith(TEST_PACKAGES)
  if (only === 'spark') installSpark()
} catch (error) {
  console.error((error as Error).message)
  process.exit(1)
}

if (!process.env.SLUICE_TEST_PACKAGE) run(['npm', 'run', 'build'])

// The runners' settings take in the cluster's tests only while this names one.
delete process.env[RUNNING_SPARK]
const spark = only === 'spark' ? await startSpark() : undefined
if (spark) process.env[RUNNING_SPARK] = spark.folder
const [units, specs] = spark ? [['test/spark/'], ['e2e/cluster']] : [runnerArguments, runnerArguments]

if (unit) run(['vitest', 'run', ...units])
if (endToEnd) {
  const wrapper = virtualDisplay
    ? ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24']
    : []
  run([...wrapper, 'playwright', 'test', ...specs])
}
await spark?.stop()
