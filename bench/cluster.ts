// Usage: npm run build && node bench/cluster.ts [--runs 3] [--scale 1]
// Text to zstd Parquet on one cluster: by Sluice's engine on the executors, and by Spark's own readers.
import assert from 'node:assert/strict'
import { execFile, execFileSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs, promisify } from 'node:util'
import { requireSystemPackages } from '../scripts/system-packages.ts'
import { sparkName, sparkPattern, sparkText } from '../src/engine/cluster/session/quoting.ts'
import { openSpark } from '../src/engine/cluster/session/session.ts'
import { parquetSchema } from '../src/engine/formats/parquet/describe.ts'
import { Database } from '../src/engine/query/database.ts'
import { quoteName, readParquet } from '../src/engine/query/sql.ts'
import { flights } from '../src/engine/samples/flights.ts'
import { posts, POSTS_END } from '../src/engine/samples/posts.ts'
import { writeRecords } from '../src/engine/samples/write.ts'
import { startSpark } from '../test/servers/spark.ts'
import { BENCH_FOLDER } from './inputs.ts'

const { values: flags } = parseArgs({
  options: { runs: { type: 'string', default: '3' }, scale: { type: 'string', default: '1' } },
})
const [FILES, CORES] = [4, 2]
const JOBS = [
  {
    title: 'Flights CSV',
    format: 'csv',
    records: flights,
    bytes: 320e6,
    end: '',
    options: "header 'true', nullValue 'NA'",
  },
  {
    title: 'Posts.xml',
    format: 'xml',
    records: posts,
    bytes: 240e6,
    end: POSTS_END,
    options: "rowTag 'row', attributePrefix '', ignoreSurroundingSpaces 'false'",
  },
]
const SPARK_TYPES: Record<string, string> = { VARCHAR: 'STRING', 'VARCHAR[]': 'STRING', '"NULL"': 'STRING' }

/** docs/cluster-ingest.md has the sources of these. */
const DUMP = { packedBytes: 100e9, packing: 5.4, largestFileShare: 0.3 }
const [MACHINES, CORES_OF_EACH] = [10, 8]

const filesIn = (folder: string, ending: string): string[] =>
  readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []))
const bytesOf = (paths: string[]): number => paths.reduce((sum, path) => sum + statSync(path).size, 0)

async function inputsOf({ format, records, bytes, end }: (typeof JOBS)[0]): Promise<string> {
  const folder = join(BENCH_FOLDER, `synthetic-cluster-x${flags.scale}-${format}`)
  mkdirSync(folder, { recursive: true })
  for (let seed = 1; seed <= FILES; seed++) {
    const path = join(folder, `${seed}.${format}`)
    if (!existsSync(path)) await writeRecords(path, records(seed), (bytes * Number(flags.scale)) / FILES, end)
  }
  return folder
}

/** The median seconds of each, run in turns, after one run that warms up the caches and Java's compiler. */
async function timed(...sides: (() => Promise<unknown>)[]): Promise<number[]> {
  const times = sides.map((): number[] => [])
  for (let run = 0; run <= Number(flags.runs); run++)
    for (const [place, side] of sides.entries()) {
      const startedAt = performance.now()
      await side()
      if (run > 0) times[place].push((performance.now() - startedAt) / 1000)
    }
  return times.map((seconds) => seconds.sort((a, b) => a - b)[seconds.length >> 1])
}

requireSystemPackages(['lbzip2'])
const folders: string[] = []
for (const job of JOBS) folders.push(await inputsOf(job))
await using cleanUp = new AsyncDisposableStack()
const { cluster, folder } = cleanUp.adopt(await startSpark({ isUntuned: true }), (spark) => spark.stop())
const session = cleanUp.adopt(await openSpark(cluster, {}), (open) => open.close())
const database = cleanUp.adopt(await Database.open(join(folder, 'spill'), 2000), (open) => open.close())
const env = { ...process.env, SLUICE_HOME: join(folder, 'home') }
const sluice = (...args: string[]): Promise<unknown> =>
  promisify(execFile)(process.execPath, [join(import.meta.dirname, '../bin/sluice.js'), ...args], { env })
await sluice('cluster', 'add', 'bench', cluster.url, '--storage', cluster.storage)

const [ours, inferred, given] = ['ours.parquet', 'inferred', 'given'].map((name) => join(folder, name))

/** The whole command: starting, connecting, checking, reading, judging and publishing. */
function convertBySluice(inputs: string[]): Promise<unknown> {
  rmSync(ours, { recursive: true, force: true })
  return sluice('convert', ...inputs, '--cluster', 'bench', '-o', ours)
}

const ourColumns = (): ReturnType<typeof parquetSchema> =>
  parquetSchema(database, filesIn(ours, '.parquet')[0])

/** In a session that is open already. With `isGiven`, Spark is told the types that Sluice found. */
async function convertBySpark(
  { format, options }: (typeof JOBS)[0],
  input: string,
  isGiven: boolean,
): Promise<void> {
  const columns = (await ourColumns()).map(
    ({ name, type }) => `${sparkName(name)} ${SPARK_TYPES[String(type)] ?? type}`,
  )
  await session.run(
    `CREATE OR REPLACE TEMPORARY VIEW input ${isGiven ? `(${columns})` : ''} USING ${format}
      OPTIONS (path ${sparkText(sparkPattern(input))}, inferSchema '${!isGiven}', ${options})`,
  )
  await session.run(
    `INSERT OVERWRITE DIRECTORY ${sparkText(isGiven ? given : inferred)} USING parquet OPTIONS (compression 'zstd') FROM input SELECT *`,
  )
}

/** Spark leaves the tags as one text, and takes NA for missing in text too. All else must be equal, row by row. */
async function digestOf(output: string): Promise<unknown> {
  const values = (await ourColumns())
    .filter(({ type }) => !String(type).endsWith('[]'))
    .map(
      ({ name, type }) => `nullif(${quoteName(name)}::${SPARK_TYPES[String(type)] ?? type}::VARCHAR, 'NA')`,
    )
  return database.rows(
    `SELECT count(*), sum(hash(${values})) FROM ${readParquet(filesIn(output, '.parquet'))}`,
  )
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores; two workers of one core each\n`)
console.log(
  '| Job | Sluice | Spark, inferring the types | Spark, given the types | Output size |\n| - | - | - | - | - |',
)
for (const [place, job] of JOBS.entries()) {
  const inputs = filesIn(folders[place], job.format)
  const [own, ...theirs] = await timed(
    () => convertBySluice(inputs),
    ...[false, true].map((isGiven) => () => convertBySpark(job, folders[place], isGiven)),
  )
  for (const output of [inferred, given])
    assert.deepEqual(
      await digestOf(output),
      await digestOf(ours),
      `${job.title}: ${output} differs from Sluice's`,
    )
  const size = bytesOf(filesIn(ours, '.parquet')) / bytesOf(filesIn(given, '.parquet'))
  const cells = [
    `${job.title}, ${FILES} files (${Math.round(bytesOf(inputs) / 1e6)} MB)`,
    `${own.toFixed(1)} s`,
    ...theirs.map((seconds) => `${seconds.toFixed(1)} s (${(seconds / own).toFixed(1)}x)`),
    `${size.toFixed(2)}x`,
  ]
  console.log(`| ${cells.join(' | ')} |`)
}

// Most of the real dump is bzip2 within 7z, which costs more than the XML does.
const plain = filesIn(folders[1], '.xml')
const packed = plain.map((_, place) => join(folder, `${place}.xml.bz2`))
for (const [place, path] of plain.entries()) {
  copyFileSync(path, packed[place].slice(0, -'.bz2'.length))
  execFileSync('lbzip2', [packed[place].slice(0, -'.bz2'.length)])
}
const [seconds] = await timed(() => convertBySluice(packed))
const rate = bytesOf(plain) / seconds / CORES
const xmlBytes = DUMP.packedBytes * DUMP.packing
const minutes = (bytes: number, cores: number): string => `${Math.round(bytes / rate / cores / 60)} min`
console.log(`
Measured: the posts as bzip2 take ${seconds.toFixed(1)} s, which is ${(rate / 1e6).toFixed(0)} MB of XML a second for each core.
ESTIMATE, not measured, for all of Stack Exchange (${Math.round(xmlBytes / 1e9)} GB of XML) on ${MACHINES} machines of ${CORES_OF_EACH} such cores:
  ${minutes(xmlBytes, MACHINES * CORES_OF_EACH)} if the work were spread evenly
  ${minutes(xmlBytes * DUMP.largestFileShare, CORES_OF_EACH)} for the largest file, which one machine reads; so this is the estimate
  ${minutes(xmlBytes, CORES_OF_EACH)} on one machine alone`)
