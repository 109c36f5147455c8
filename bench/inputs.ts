import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { CACHE } from '../scripts/conda.ts'
import { flights } from '../src/engine/samples/flights.ts'
import { posts, POSTS_END } from '../src/engine/samples/posts.ts'
import { Prose } from '../src/engine/samples/prose.ts'
import { Random } from '../src/engine/samples/random.ts'
import { wiki, WIKI_END } from '../src/engine/samples/wiki.ts'
import { writeRecords } from '../src/engine/samples/write.ts'
import { writeFeed } from './feed.ts'
import { peerPython } from './python.ts'

/** What dictionaries do not help with: unique ids, times, floats and quoted free text. */
function* orders(seed: number): Generator<string> {
  const random = new Random(seed)
  const prose = new Prose(random)
  yield 'id,placed,customer,amount,latitude,longitude,paid,note\n'
  for (let id = 1, time = Date.UTC(2020, 0, 1); ; id++) {
    const placed = new Date((time += random.tail(9000))).toISOString().slice(0, -1)
    const customer = random
      .below(2 ** 40)
      .toString(16)
      .padStart(10, 'c')
    const numbers = [
      (random.tail(9000) / 100).toFixed(2),
      (random.next() * 50).toFixed(6),
      (random.next() * -120).toFixed(6),
    ]
    const note = `${prose.title(2 + random.tail(5))}${random.chance(0.1) ? `,\n""${prose.phrase(2)}""` : ''}`
    yield `${id},${placed},c-${customer},${numbers.join(',')},${random.chance(0.9)},"${note}"\n`
  }
}

/** Floats as programs print them, with up to 17 digits. */
function* floats(seed: number): Generator<string> {
  const random = new Random(seed)
  yield 'a,b,c,d\n'
  for (;;)
    yield `${[1, 100, 1, 1e4].map((scale) => (random.next() + random.next() / 2 ** 32) * scale).join(',')}\n`
}

/** 2,000 columns of small numbers. */
function* wide(seed: number): Generator<string> {
  const random = new Random(seed)
  const row = (field: (column: number) => string | number): string =>
    `${Array.from({ length: 2000 }, (_, column) => field(column)).join(',')}\n`
  yield row((column) => `c${column}`)
  for (;;) yield row((column) => (column % 3 ? random.below(100) : (random.next() * 9).toFixed(2)))
}

const GENERATORS = {
  'flights.csv': { records: flights, bytes: 490e6, end: '' },
  'Posts.xml': { records: posts, bytes: 400e6, end: POSTS_END },
  // Ten million posts, for the report. Their bodies play no part in it, and are left short.
  'large-site-Posts.xml': {
    records: (seed: number) => posts(seed, { questionsPerDay: 1000, withBodies: false }),
    bytes: 3.2e9,
    end: POSTS_END,
  },
  'wiki.xml': { records: wiki, bytes: 300e6, end: WIKI_END },
  'orders.csv': { records: orders, bytes: 300e6, end: '' },
  'floats.csv': { records: floats, bytes: 150e6, end: '' },
  'wide.csv': { records: wide, bytes: 100e6, end: '' },
  'small-flights.csv': { records: flights, bytes: 2e6, end: '' },
}

/** Folders of 2,000 files, by the rows in each. */
const FEEDS = { feed: 1000, 'tiny-feed': 50 }

export const BENCH_FOLDER: string = join(CACHE, 'bench')

/** The first rows of a CSV in another format, such as `1000000-flights.orc`. */
type Derived = `${number}-${'flights' | 'orders'}.${string}`
type PlainInput = keyof typeof GENERATORS
export type Input = PlainInput | `${PlainInput}.bz2` | keyof typeof FEEDS | Derived

/** The peers write it, unless it is a SequenceFile, which only Java would. */
function derive(csv: string, path: string, rows: number): string {
  const written = path.endsWith('.seq') ? `${path}.parquet` : path
  execFileSync(peerPython(), [join(import.meta.dirname, 'peers/convert.py'), csv, written, String(rows)])
  const sluice = join(import.meta.dirname, '../bin/sluice.js')
  if (written !== path) execFileSync(process.execPath, [sluice, 'convert', written, '-o', path])
  return path
}

/** Gives a synthetic input's path, generating it the first time. */
export async function inputPath(input: Input, seed: number, scale: number): Promise<string> {
  const path = join(BENCH_FOLDER, `synthetic-${seed}-x${scale}-${input}`)
  if (input === 'feed' || input === 'tiny-feed') writeFeed(path, seed, FEEDS[input] * scale)
  if (existsSync(path)) return path
  mkdirSync(BENCH_FOLDER, { recursive: true })
  const [, rows, table] = /^(\d+)-(\w+)\./.exec(input) ?? []
  if (rows) return derive(await inputPath(`${table}.csv` as Input, seed, scale), path, Number(rows) * scale)
  const plain = input.replace(/\.bz2$/, '') as PlainInput
  if (plain !== input) execFileSync('lbzip2', ['--keep', await inputPath(plain, seed, scale)])
  else
    await writeRecords(
      path,
      GENERATORS[plain].records(seed),
      GENERATORS[plain].bytes * scale,
      GENERATORS[plain].end,
    )
  return path
}

// Usage: node bench/inputs.ts NAME. It prints the input's path.
if (import.meta.main) console.log(await inputPath(process.argv[2] as Input, 7, 1))
