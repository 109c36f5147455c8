import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { CACHE } from '../scripts/conda.ts'
import { flights } from '../src/engine/samples/flights.ts'
import { posts, POSTS_END } from '../src/engine/samples/posts.ts'
import { wiki, WIKI_END } from '../src/engine/samples/wiki.ts'
import { writeRecords } from '../src/engine/samples/write.ts'
import { writeFeed } from './feed.ts'
import { peerPython } from './python.ts'
import {
  decimals,
  DEEP_XML_END,
  deepJson,
  deepXml,
  exponents,
  floats,
  ids,
  integers,
  letters,
  orders,
  people,
  scripts,
  wide,
} from './records.ts'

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
  'integers.csv': { records: integers, bytes: 150e6, end: '' },
  'exponents.csv': { records: exponents, bytes: 150e6, end: '' },
  'decimals.csv': { records: decimals, bytes: 150e6, end: '' },
  'people.csv': { records: people, bytes: 300e6, end: '' },
  'wide.csv': { records: wide, bytes: 100e6, end: '' },
  'letters.csv': { records: letters, bytes: 300e6, end: '' },
  'ids.csv': { records: ids, bytes: 300e6, end: '' },
  'scripts.tsv': { records: scripts, bytes: 300e6, end: '' },
  'deep.jsonl': { records: deepJson, bytes: 300e6, end: '' },
  'deep.xml': { records: deepXml, bytes: 150e6, end: DEEP_XML_END },
  'short-Posts.xml': { records: posts, bytes: 100e6, end: POSTS_END },
  'small-flights.csv': { records: flights, bytes: 2e6, end: '' },
}

/** By extension: the command that packs a file beside itself. */
const PACKERS = {
  bz2: (path: string) => ['lbzip2', '--keep', path],
  gz: (path: string) => ['gzip', '--keep', path],
  '7z': (path: string) => ['7zz', 'a', '-m0=lzma', '-mx=3', `${path}.7z`, path],
}
type Packing = keyof typeof PACKERS

/** Folders of 2,000 files, by the rows in each. */
const FEEDS = { feed: 1000, 'tiny-feed': 50 }

export const BENCH_FOLDER: string = join(CACHE, 'bench')

/** The first rows of a CSV in another format, such as `1000000-flights.orc`. */
type Derived = `${number}-${'flights' | 'orders'}.${string}`
type PlainInput = keyof typeof GENERATORS
export type Input = PlainInput | `${PlainInput}.${Packing}` | keyof typeof FEEDS | Derived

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
  const [, plain, packing] = /^(.*?)(?:\.(bz2|gz|7z))?$/.exec(input) as unknown as [
    string,
    PlainInput,
    Packing?,
  ]
  const { records, bytes, end } = GENERATORS[plain]
  if (packing) {
    const [program, ...args] = PACKERS[packing](await inputPath(plain, seed, scale))
    execFileSync(program, args)
  } else await writeRecords(path, records(seed), bytes * scale, end)
  return path
}

// Usage: node bench/inputs.ts NAME. It prints the input's path.
if (import.meta.main) console.log(await inputPath(process.argv[2] as Input, 7, 1))
