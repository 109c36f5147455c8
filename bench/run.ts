import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { requireSystemPackages } from '../scripts/system-packages.ts'
import { BENCH_FOLDER, inputPath } from './inputs.ts'
import { type BenchJob, JOBS } from './jobs.ts'
import { peerPython } from './python.ts'

const { values: flags, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '5' },
    seed: { type: 'string', default: '7' },
    scale: { type: 'string', default: '1' },
  },
})
const python = peerPython()
requireSystemPackages(['lbzip2', 'gzip', '7zz'])

const here = (name: string): string => join(import.meta.dirname, name)

interface Run {
  seconds: number
  peakBytes: number
  output: string
  printed: string
}

/** Times one whole process, with no workspace or output left from before. */
function run(side: string, command: string, input: string, extension: string): Run {
  const scratch = join(BENCH_FOLDER, side)
  rmSync(scratch, { recursive: true, force: true })
  mkdirSync(scratch, { recursive: true })
  const [output, report] = [join(scratch, `out.${extension}`), join(scratch, 'report.json')]
  const env = {
    ...process.env,
    IN: input,
    OUT: output,
    PYTHON: python,
    PEERS: here('peers'),
    NODE: process.execPath,
    SLUICE: here('../bin/sluice.js'),
    SLUICE_HOME: join(scratch, 'home'),
  }
  const printed = execFileSync(python, [here('measure.py'), report, 'sh', '-c', command], {
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  })
  return { ...JSON.parse(readFileSync(report, 'utf8')), output, printed }
}

/** Everything in `expected` must be in `actual`, numbers to nine digits. */
function assertAgrees(actual: unknown, expected: unknown, path: string): void {
  if (typeof expected === 'number')
    assert.ok(
      Math.abs(Number(actual) - expected) <= 1e-9 * Math.max(1, Math.abs(expected)),
      `${path}: ${actual} is not ${expected}`,
    )
  else if (expected === null || typeof expected !== 'object') assert.equal(actual, expected, path)
  else
    for (const [key, value] of Object.entries(expected))
      assertAgrees((actual as Record<string, unknown>)[key], value, `${path}.${key}`)
}

function bytesAt(path: string): number {
  const stats = statSync(path)
  return stats.isDirectory()
    ? readdirSync(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0)
    : stats.size
}

function median(runs: Run[]): number {
  return runs.map(({ seconds }) => seconds).sort((a, b) => a - b)[runs.length >> 1]
}

async function compare(job: BenchJob): Promise<string[]> {
  const input = await inputPath(job.input, Number(flags.seed), Number(flags.scale))
  const prints = ['profile', 'model'].includes(job.gives)
  const command = `"$NODE" "$SLUICE" ${job.command ?? (prints ? 'profile "$IN" --json' : 'convert "$IN" -o "$OUT"')}`
  const [ours, theirs]: Run[][] = [[], []]
  // The two take turns, so that both meet the same noise. A first run only warms the file cache.
  run('sluice', command, input, job.gives)
  while (ours.length < Number(flags.runs)) {
    if (job.peer) theirs.push(run('peer', job.peerCommand, input, job.gives))
    ours.push(run('sluice', command, input, job.gives))
  }
  const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`
  const peak = (runs: Run[]): string => megabytes(Math.max(...runs.map(({ peakBytes }) => peakBytes)))
  const time = (runs: Run[]): string => `${median(runs).toFixed(2)} s`
  const title = `${job.title} (${megabytes(bytesAt(input))})`
  if (!job.peer) return [title, 'none', '', time(ours), '', '', peak(ours), '']
  if (prints) assertAgrees(JSON.parse(ours[0].printed), JSON.parse(theirs[0].printed), job.gives)
  else execFileSync(python, [here('same_tables.py'), ours[0].output, theirs[0].output], { stdio: 'inherit' })
  return [
    title,
    job.peer,
    time(theirs),
    time(ours),
    `${(median(theirs) / median(ours)).toFixed(2)}x`,
    peak(theirs),
    peak(ours),
    prints ? '' : `${(bytesAt(ours[0].output) / bytesAt(theirs[0].output)).toFixed(2)}x`,
  ]
}

const HEADINGS = [
  'Job',
  'Peer',
  'Peer time',
  'Sluice time',
  'Speed',
  'Peer memory',
  'Sluice memory',
  'Output size',
]
const printRow = (cells: string[]): void => console.log(`| ${cells.join(' | ')} |`)

/** `orc` stands for all of `orc-read-flights` and its like. */
const isNamed = ({ id }: BenchJob, name: string): boolean => `${id}-`.startsWith(`${name}-`)
const unknown = chosen.find((name) => !JOBS.some((job) => isNamed(job, name)))
assert.ok(!unknown, `There is no job ${unknown}. The jobs are ${JOBS.map(({ id }) => id).join(', ')}.`)
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}, median of ${flags.runs} runs\n`,
)
printRow(HEADINGS)
printRow(HEADINGS.map(() => '---'))
for (const job of JOBS.filter((job) => chosen.length === 0 || chosen.some((name) => isNamed(job, name))))
  printRow(await compare(job))
for (const side of ['sluice', 'peer']) rmSync(join(BENCH_FOLDER, side), { recursive: true, force: true })
