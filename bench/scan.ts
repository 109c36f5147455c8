import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { SHARED_FILE } from '../src/contract/catalog.ts'
import { BENCH_FOLDER } from './inputs.ts'

const { values: flags } = parseArgs({
  options: { runs: { type: 'string', default: '7' }, files: { type: 'string', default: '100000' } },
})
const FEEDS = 10
const MUST = 3
const files = Number(flags.files)
const tree = join(BENCH_FOLDER, `tree-${files}`)
const home = join(BENCH_FOLDER, 'scan-home')
const feedName = (feed: number): string => `feed${String.fromCharCode(97 + feed)}`

/** Hourly feeds of synthetic files, with a folder a month. The rules are written last, and mark it as whole. */
function generate(): void {
  for (let file = 0; file < files; file++) {
    const time = new Date(Date.UTC(2020, 0, 1, Math.floor(file / FEEDS))).toISOString()
    const folder = join(tree, feedName(file % FEEDS), time.slice(0, 7))
    mkdirSync(folder, { recursive: true })
    writeFileSync(
      join(folder, `${feedName(file % FEEDS)}_${time.slice(0, 13).replace(/\D/g, '')}.csv`),
      'a\n1\n',
    )
  }
  // Half of the rules leave their dates to be found.
  const rules = Array.from({ length: FEEDS }, (_, feed) => ({
    glob: `${feedName(feed)}_*.csv`,
    category: feedName(feed),
    datePattern: feed % 2 ? 'YYYYMMDDHH' : undefined,
  }))
  writeFileSync(join(tree, SHARED_FILE), JSON.stringify({ version: 1, rules }))
}

function sluice(...args: string[]): string {
  return execFileSync(process.execPath, [join(import.meta.dirname, '../bin/sluice.js'), 'catalog', ...args], {
    env: { ...process.env, SLUICE_HOME: home },
    encoding: 'utf8',
  })
}

function seconds(work: () => unknown): number {
  const startedAt = performance.now()
  work()
  return (performance.now() - startedAt) / 1000
}

if (!existsSync(join(tree, SHARED_FILE))) generate()
const arrival = join(tree, feedName(0), `${feedName(0)}_2019123123.csv`)
const times: Record<string, number[]> = {}
const measure = (name: string, work: () => unknown): unknown => (times[name] ??= []).push(seconds(work))

function scan(added: number): void {
  assert.equal(JSON.parse(sluice('scan', tree, '--json')).added.count, added)
}

// The first round fills the caches, and does not count.
for (let round = 0; round <= Number(flags.runs); round++) {
  for (const path of [home, arrival]) rmSync(path, { recursive: true, force: true })
  measure('find', () =>
    execFileSync('find', [tree, '-type', 'f', '-printf', '%s %p\\n'], { stdio: 'ignore' }),
  )
  measure('first scan', () => scan(files))
  measure('rescan, no change', () => scan(0))
  writeFileSync(arrival, 'a\n1\n')
  measure('rescan, one new file', () => scan(1))
}

const { categories } = JSON.parse(sluice('summary', tree, '--json')) as {
  categories: Record<string, number>[]
}
const total = (key: string): number => categories.reduce((sum, category) => sum + category[key], 0)
assert.deepEqual(
  [categories.length, total('files'), total('undated'), total('gaps')],
  [FEEDS, files + 1, 0, 0],
)

const median = (name: string): number => times[name].slice(1).sort((a, b) => a - b)[Number(flags.runs) >> 1]
console.log(`${files} files, ${FEEDS} rules; ${availableParallelism()} cores of ${cpus()[0].model}`)
for (const name of Object.keys(times)) {
  const ratio = median(name) / median('find')
  console.log(
    `${name.padEnd(22)}${median(name).toFixed(3)} s  ${ratio.toFixed(2)}x${ratio > MUST ? '  MISS' : ''}`,
  )
  if (ratio > MUST) process.exitCode = 1
}
