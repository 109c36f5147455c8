import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, extname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parse } from 'csv-parse/sync'
import { SluiceError } from '../../src/contract/errors.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { ingest } from '../../src/engine/ingest/ingest.ts'
import { parquetOf, REJECTS_FILE } from '../../src/engine/ingest/table.ts'
import { inspectFile, summaryOf } from '../../src/engine/inspect/inspection.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { Database } from '../../src/engine/query/database.ts'
import { columnAt, readParquet, textForm } from '../../src/engine/query/sql.ts'
import { Random } from '../../src/engine/samples/random.ts'
import { inlinePool } from '../../src/engine/threads/pool.ts'
import { mutated } from './mutate.ts'
import { MEMBER, SEEDS, TEXTS } from './seeds.ts'
import { agreesWithPeer, assertNothingLost, settledOptions } from './text-judges.ts'

const PLACE =
  /\b(byte|[Ll]ine|row|block|stripe|cell) [A-Z]*\d|column |its (end|footer|schema|list|shared|[\d,]+ bytes)|index|first row group|starts like|are not utf-16/
/** How JavaScript and Node word their own errors. */
const RAW =
  /Cannot (read|convert|destructure|create)|undefined|NaN|is not (a function|iterable|an integer)|Invalid (typed array|array|string|time|DataView|count)|out of (range\. |bounds(?! of the input))|outside (the|buffer) bounds|call stack|allocation failed|should be a multiple|BigInt|INTERNAL/

let database
const newFolder = (parent) => mkdtempSync(join(parent, 'part-'))

export async function converted(source, path, format, codec) {
  const recipe = { version: 1, sources: [{ path: source }], read: {}, output: { path, format, codec } }
  await convert(recipe, newFolder(join(path, '..')), new Meter())
}

/** Reads a source as the window does, and checks that its rows add up. */
async function tableOf(source, parent, options = {}, chunkBytes?) {
  const folder = newFolder(parent)
  const job = { sources: [source], options, folder, meter: new Meter(), countValues: true, chunkBytes }
  const { table } = await ingest({ ...job, pool: inlinePool })
  const path = parquetOf({ ...table, folder })
  const texts = table.columns.map(({ type }, place) => textForm(columnAt(place), type))
  database ??= await Database.open(join(parent, 'spill'), 300)
  const cells = await database
    .rows(`SELECT ${texts} FROM ${readParquet(path, texts.length)}`)
    .catch((error) => assert.fail(`the table cannot be shown: ${error.message}`))
  const listing = join(folder, REJECTS_FILE)
  const rejects = existsSync(listing) ? parse(readFileSync(listing), { from: 2 }) : []
  assert.deepEqual(table.rows, {
    read: cells.length + rejects.length,
    kept: cells.length,
    setAside: rejects.length,
  })
  return { ...table, path, cells, rejects }
}

/** Null if the work ends in an error that a user can act on. */
export async function unlessRefused(path, work) {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof SluiceError)) throw error
    const { kind, message } = error.failure
    assert.match(kind, /damaged|unsupported|limit|usage|not-found/, `${kind}: ${message}`)
    assert(
      [basename(path), MEMBER].some((name) => message.includes(name)),
      `no file is named: ${message}`,
    )
    assert(!RAW.test(message), `raw: ${message}`)
    assert(kind !== 'damaged' || PLACE.test(message), `no place is named: ${message}`)
    return null
  }
}

async function tryText({ reader, file, path, bytes, folder, random }) {
  const isSettled = random.chance(0.6)
  const options = isSettled ? settledOptions(reader, file) : {}
  const table = await tableOf({ path }, folder, options, random.pick([undefined, 64 + random.below(900)]))
  if (isSettled && agreesWithPeer(reader, file, bytes, table)) return 'agreed'
  assertNothingLost(TEXTS[file][1], bytes, table)
  return 'unjudged'
}

const originals = new Map()

async function tryPacked({ reader, sound, hasChecksums, path, bytes, folder }) {
  const member = reader === 'bzip2' || reader === 'excel' ? undefined : MEMBER
  const { cells, layout } = await tableOf({ path, member }, folder)
  // A few bytes, or one line, that have lost their signature are text like any other.
  if (layout.compression.length === 0 && (bytes.length < 100 || !bytes.includes(0x0a))) return 'unjudged'
  if (!originals.has(sound)) originals.set(sound, (await tableOf({ path: sound, member }, folder)).cells)
  if (isDeepStrictEqual(cells, originals.get(sound))) return 'agreed'
  const [program, ...args] = member ? ['7zz', 'x', '-so', '-p', path, member] : ['bzip2', '-dc', path]
  const { status, stdout } = spawnSync(program, args)
  if (status !== 0) return hasChecksums ? assert.fail('other rows than the checksums allow') : 'unjudged'
  writeFileSync(join(folder, MEMBER), stdout)
  assert.deepEqual(cells, (await tableOf({ path: join(folder, MEMBER) }, folder)).cells)
  return 'agreed'
}

/** Gives the path of the result, for Python to judge. Sluice decodes Parquet's pages only to convert them. */
async function tryTyped({ reader, path, folder }) {
  await unlessRefused(path, async () => summaryOf(await inspectFile({ path }, folder)))
  if (reader !== 'parquet') return { result: (await tableOf({ path }, folder)).path }
  const [result, lines] = [join(folder, 'out.arrow'), join(folder, 'out.jsonl')]
  if (await unlessRefused(path, () => converted(path, lines, 'jsonl', 'none').then(() => true)))
    for (const line of readFileSync(lines, 'utf8').split('\n').slice(0, -1)) JSON.parse(line)
  await converted(path, result, 'arrow', 'none')
  return { result }
}

/** The first input of each sound file is that file itself. */
export function inputOf({ reader, seed, seeds, root }, number) {
  const { file, change, hasChecksums } = SEEDS[reader][number % SEEDS[reader].length]
  const random = new Random(Math.imul(seed, 0x2545f491) ^ Math.imul(number, 0x61c88647 + 2 ** 20))
  const [sound, folder] = [join(seeds, file), join(root, String(number))]
  const isSound = number < SEEDS[reader].length
  const whole = readFileSync(sound)
  const bytes = isSound ? whole : (change ?? mutated)(whole, random, file in TEXTS)
  const path = join(folder, `input${extname(file)}`)
  mkdirSync(folder)
  writeFileSync(path, bytes)
  return { reader, file, sound, isSound, hasChecksums, bytes, path, folder, random }
}

/** Throws if Sluice is at fault. */
export async function tryInput(input) {
  const isPacked = /bzip2|7z|zip|excel/.test(input.reader)
  const attempt = () => (input.file in TEXTS ? tryText : isPacked ? tryPacked : tryTyped)(input)
  const outcome = await (input.isSound ? attempt() : unlessRefused(input.path, attempt))
  return outcome?.result ? { pair: [input.path, outcome.result] } : { outcome: outcome ?? 'refused' }
}
