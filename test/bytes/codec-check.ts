// A plain script, so that it also runs in Electron's Node, whose zstd differs:
//   ELECTRON_RUN_AS_NODE=1 electron test/bytes/codec-check.ts
import assert from 'node:assert/strict'
import { packBlock, unpackBlock } from '../../src/engine/bytes/blocks.ts'
import { openSource } from '../../src/engine/bytes/open.ts'
import { threadPool } from '../../src/engine/threads/pool.ts'
import { assertFails, assertReads, noise, run, scratchFolder, table } from './fixtures.ts'

const scratch = scratchFolder()
const pool = threadPool(2)
const text = table(60_000)
const frame = run('zstd -c', text)
const joined = (...parts) => scratch.file(Buffer.concat(parts))
const repeated = (bytes, times) => Buffer.concat(Array(times).fill(bytes))
const cutShort = (...parts) => assertFails(joined(...parts), 'damaged', /cut short/)

function skippable(length) {
  const bytes = Buffer.alloc(8 + length, 'x')
  bytes.writeUInt32LE(0x184d2a5b)
  bytes.writeUInt32LE(length, 4)
  return bytes
}

const codecCase =
  (command, times = 2) =>
  () =>
    assertReads(joined(repeated(run(command, text), times)), repeated(text, times), { pool })
/** So many copies of the text fill enough buffers for some to be freed by hand. */
const MANY = Math.ceil((40 << 20) / text.length)
const archiveCase = (command) => () =>
  assertReads(scratch.archive(command, { a: table(99), b: text }), text, { member: 'b', pool })

const cases = {
  'zstd, one frame': () => assertReads(joined(frame), text),
  'zstd, three frames': () => assertReads(joined(frame, frame, frame), repeated(text, 3)),
  'zstd, 2,000 tiny frames': () =>
    assertReads(joined(repeated(run('zstd -c', 'a\n'), 2000)), repeated(Buffer.from('a\n'), 2000)),
  'zstd, empty frames between others': () =>
    assertReads(joined(run('zstd -c', ''), frame, run('zstd -c', ''), frame), repeated(text, 2)),
  'zstd, frames that end with an output buffer': () => {
    const bytes = noise(2 << 20)
    return assertReads(joined(repeated(run('zstd -c --no-check', bytes), 3)), repeated(bytes, 3))
  },
  'zstd, blocks of one repeated byte': () => {
    const zeros = Buffer.alloc(3 << 20)
    return assertReads(joined(repeated(run('zstd -c', zeros), 2)), repeated(zeros, 2))
  },
  'zstd, stated sizes of each width': () => {
    const parts = [200, 60_000, 900_000].map((length) => text.subarray(0, length))
    const frames = parts.map((part) => run(['zstd', '-c', scratch.file(part)]))
    return assertReads(joined(...frames), Buffer.concat(parts))
  },
  'zstd, skippable frames first, between and last': () =>
    assertReads(joined(skippable(4), frame, skippable(3 << 20), frame, skippable(0)), repeated(text, 2)),
  'zstd, the longest window': () => assertReads(joined(run('zstd -c --long=31', text)), text),
  'zstd, more than fits the longest window': async () => {
    // The header states a 2 GB window, and each block is 128 KB of one byte.
    const blocks = repeated(Buffer.from('02001061', 'hex'), 16_500)
    const path = joined(Buffer.from('28b52ffd00a8', 'hex'), blocks, Buffer.from('010000', 'hex'))
    if (process.versions.electron) return assertFails(path, 'limit', /1920 MB/)
    const stream = await openSource({ path }, pool)
    assert.equal(await stream.read(new Uint8Array(9)), 9)
    await stream.close()
  },
  'zstd, cut in a block': () => cutShort(frame.subarray(0, frame.length >> 1)),
  'zstd, cut in the checksum': () => cutShort(frame.subarray(0, -1)),
  'zstd, cut in the header of a later frame': () => cutShort(frame, frame.subarray(0, 5)),
  'zstd, cut in a skippable frame': () => cutShort(frame, skippable(100).subarray(0, 50)),
  'zstd, wrong checksum in a later frame': () =>
    assertFails(joined(frame, frame.subarray(0, -4), Buffer.alloc(4)), 'damaged', /checksum/),
  'zstd, other data after a frame': () => assertFails(joined(frame, text), 'damaged', /other data/),
  'zstd blocks, one after another': () => {
    for (const block of [text, Buffer.alloc(0), noise(300_000), text.subarray(0, 9)]) {
      assert.deepEqual(run('zstd -dc', packBlock('zstd', block)), block)
      assert.deepEqual(unpackBlock('zstd', run('zstd -c', block), block.length), block)
    }
  },
  'zstd blocks, sound ones after faulty ones': () => {
    const wrongSum = Buffer.concat([frame.subarray(0, -4), Buffer.alloc(4)])
    for (const [bytes, size, fault] of [
      [wrongSum, text.length, /checksum/],
      [frame, text.length - 1, /longer than it may be/],
      [frame, 10, /longer than it may be/],
    ]) {
      assert.throws(() => unpackBlock('zstd', bytes, size), fault)
      assert.deepEqual(unpackBlock('zstd', frame, text.length), text)
    }
  },
  gzip: codecCase('gzip -1c'),
  'gzip, long': codecCase('gzip -1c', MANY),
  'zstd, long': codecCase('zstd -c', MANY),
  'gzip, cut short': () => cutShort(run('gzip -1c', text).subarray(0, -1)),
  bzip2: codecCase('bzip2 -1c'),
  xz: codecCase('xz -0c'),
  zip: archiveCase('zip OUT'),
  tar: archiveCase('tar -czf OUT'),
  '7z, LZMA': archiveCase('7zz a -t7z -mx1 -m0=LZMA OUT'),
  '7z, LZMA2': archiveCase('7zz a -t7z -mx1 -m0=LZMA2 OUT'),
  '7z, BZip2': archiveCase('7zz a -t7z -mx1 -m0=BZip2 OUT'),
}

// Stays a failure if a case never settles and the process runs out of work.
process.exitCode = 1
let passed = 0
for (const [name, check] of Object.entries(cases)) {
  try {
    await check()
    passed++
  } catch (error) {
    console.error(`Failed: ${name}\n`, error)
  }
}
await pool.close()
scratch.remove()
const total = Object.keys(cases).length
const runtime = process.versions.electron
  ? `Electron ${process.versions.electron}`
  : `Node ${process.versions.node}`
console.log(`${passed} of ${total} codec cases passed on ${runtime}`)
if (passed === total) process.exitCode = 0
