// How processor time and peak memory grow with ten times the input: node bench/growth/run.ts [--job NAME] [INPUT...]
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { BENCH_FOLDER } from '../inputs.ts'
import { peerPython } from '../python.ts'
import { INPUTS } from './inputs.ts'

interface Cost {
  cpuSeconds: number
  peakBytes: number
}

/** Ten times, and a margin for sorting and for caches. */
const MOST_GROWTH = 13
const MOST_BYTES = 2 ** 30
/** Done, and done with rows set aside. */
const DONE = [0, 3]

const folder = join(BENCH_FOLDER, 'growth')
const scratch = join(folder, 'scratch')
const python = peerPython()

const JOBS: Record<string, string[]> = {
  ingest: ['convert', '-o', join(scratch, 'out.parquet')],
  profile: ['profile', '--json'],
  checks: ['check', '--json'],
  'to CSV': ['convert', '-o', join(scratch, 'out.csv')],
  'to Avro': ['convert', '-o', join(scratch, 'out.avro')],
}

function emptyFolder(path: string): string {
  rmSync(path, { recursive: true, force: true })
  mkdirSync(path, { recursive: true })
  return path
}

function measure(args: string[]): Cost {
  const report = join(emptyFolder(scratch), 'report.json')
  const sluice = [process.execPath, join(import.meta.dirname, '../../bin/sluice.js')]
  const { status, stderr } = spawnSync(
    python,
    [join(import.meta.dirname, '../measure.py'), report, ...sluice, ...args],
    {
      env: { ...process.env, SLUICE_HOME: join(scratch, 'home') },
      stdio: ['ignore', 'ignore', 'pipe'],
      maxBuffer: Infinity,
    },
  )
  if (!DONE.includes(status!)) {
    console.log(`FAILED: ${stderr.toString().slice(-300)}`)
    process.exitCode = 1
  }
  return JSON.parse(readFileSync(report, 'utf8'))
}

const { values, positionals } = parseArgs({
  options: { job: { type: 'string', multiple: true } },
  allowPositionals: true,
})
console.log(`${availableParallelism()} cores of ${cpus()[0].model}`)
console.log('| Grows | From | Job | CPU, s | Peak, MB | |\n| - | - | - | - | - | - |')
for (const { name, size, hasAllJobs, write } of INPUTS) {
  if (positionals.length > 0 && !positionals.some((word) => name.startsWith(word))) continue
  const inputs = [1, 10].map((times) => write(size * times, emptyFolder(join(folder, `x${times}`))))
  for (const job of hasAllJobs ? (values.job ?? Object.keys(JOBS)) : ['ingest']) {
    const [small, large] = inputs.map((input) => measure([...JOBS[job], ...input]))
    const isMiss = large.cpuSeconds > MOST_GROWTH * small.cpuSeconds || large.peakBytes > MOST_BYTES
    const cells = [
      name,
      size.toLocaleString('en-US'),
      job,
      [small, large].map(({ cpuSeconds }) => cpuSeconds.toFixed(2)).join(' → '),
      [small, large].map(({ peakBytes }) => Math.round(peakBytes / 2 ** 20)).join(' → '),
      isMiss ? 'MISS' : '',
    ]
    console.log(`| ${cells.join(' | ')} |`)
    if (isMiss) process.exitCode = 1
  }
}
rmSync(folder, { recursive: true, force: true })
