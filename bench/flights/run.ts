// Usage: node bench/flights/run.ts [SCALE], after `npm run build`, and under the memory cap that is to be tried.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { totalmem } from 'node:os'
import { join } from 'node:path'
import type { Step } from '../../src/contract/steps.ts'
import { Database } from '../../src/engine/query/database.ts'
import { readParquet } from '../../src/engine/query/sql.ts'
import { RECIPE_FORMAT } from '../../src/engine/recipes/recognise.ts'
import { peerPython } from '../python.ts'
import { FLIGHTS_HOME, syntheticYears } from './years.ts'

const { folder, planes, rows } = await syntheticYears(Number(process.argv[2] ?? 1))
const category = ['--store', folder, '--category', 'flights']
const [report, output] = [join(FLIGHTS_HOME, 'report.json'), join(FLIGHTS_HOME, 'out.parquet')]
const python = peerPython()

function sluice(...args: string[]): string {
  const command = [process.execPath, join(import.meta.dirname, '../../bin/sluice.js'), ...args]
  return execFileSync(python, [join(import.meta.dirname, '../measure.py'), report, ...command], {
    env: { ...process.env, SLUICE_HOME: FLIGHTS_HOME },
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: 'pipe',
  })
}

function timed(title: string, ...args: string[]): string {
  const printed = sluice(...args)
  const { seconds, peakBytes } = JSON.parse(readFileSync(report, 'utf8'))
  console.log(`| ${title} | ${seconds.toFixed(1)} s | ${Math.round(peakBytes / 1e6)} MB |`)
  return printed
}

/** Runs steps to Parquet. `isWrong` is a condition that none of the output's rows may meet. */
async function timedSteps(title: string, steps: Step[], isWrong: string): Promise<void> {
  const recipe = join(FLIGHTS_HOME, 'recipe.json')
  writeFileSync(
    recipe,
    JSON.stringify({
      format: RECIPE_FORMAT,
      version: 1,
      source: { path: folder, category: { name: 'flights' } },
      steps,
    }),
  )
  timed(title, 'run', recipe, '-o', output)
  const database = await Database.open(join(FLIGHTS_HOME, 'spill'), 1000)
  const counts = `SELECT count(*), count(*) FILTER (wrong) FROM (SELECT ${isWrong} AS wrong FROM ${readParquet(output)})`
  assert.deepEqual((await database.rows(counts))[0].map(Number), [rows, 0], title)
  database.close()
  rmSync(output)
}

rmSync(FLIGHTS_HOME, { recursive: true, force: true })
mkdirSync(FLIGHTS_HOME)
const cap = process.constrainedMemory()
console.log(
  `${rows.toLocaleString('en-US')} rows, with memory ${cap > 0 && cap < totalmem() ? `capped at ${(cap / 1e9).toFixed(1)} GB` : 'not capped'}\n`,
)
console.log('| Job | Time | Memory |\n| --- | --- | --- |')
sluice('catalog', 'rule', 'add', folder, '*.csv.bz2', 'flights')
timed('Ingest', 'schema', ...category, '--as', 'hive', '--declared')
assert.equal(JSON.parse(timed('Profile', 'profile', ...category, '--json')).rows, rows)
timed('Checks', 'check', ...category, '--json')
timed('Regression on two columns', 'regress', ...category, 'ArrDelay ~ DepDelay + Distance', '--json')
await timedSteps(
  'Sort by delay, to Parquet',
  [{ kind: 'sort', by: [{ column: 'DepDelay', descending: true }] }],
  'DepDelay > lag(DepDelay) OVER ()',
)
await timedSteps(
  'Join with the planes, to Parquet',
  [
    {
      kind: 'join',
      how: 'left',
      table: { source: { path: planes } },
      on: [{ left: 'TailNum', right: 'tailnum' }],
    },
  ],
  'Year < lag(Year) OVER ()',
)
timed('Flights report', 'report', 'flights', ...category, '--planes', planes, '--json')
