import * as fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { openSource } from '../../src/engine/bytes/open.ts'
import { inlinePool, threadPool } from '../../src/engine/threads/pool.ts'
import {
  assertFails,
  assertReads,
  assertSameBytes,
  noise,
  readRest,
  run,
  scratchFolder,
  table,
} from './fixtures.ts'

const scratch = scratchFolder()
const pool = threadPool(2)
afterAll(() => Promise.all([pool.close(), scratch.remove()]))

const packed = (bytes, command = 'bzip2 -c') => scratch.file(run(command, bytes))

test('agrees with bzip2 on any mix of runs, repeats and noise', () => {
  const length = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 250, max: 265 }), fc.nat(30_000))
  const part = fc.oneof(
    fc
      .tuple(length, fc.constantFrom(0, 1, 4, 97, 251, 255))
      .map(([count, byte]) => Buffer.alloc(count, byte)),
    fc.tuple(length, fc.uint8Array({ minLength: 1 })).map(([count, unit]) => Buffer.alloc(count, unit)),
    fc.tuple(length, fc.nat()).map(([count, seed]) => noise(count, seed)),
    fc.nat(3000).map((rows) => table(rows)),
  )
  const property = fc.asyncProperty(
    fc.array(part),
    fc.constantFrom('bzip2 -1c', 'lbzip2 -1c'),
    (parts, command) => assertReads(packed(Buffer.concat(parts), command), Buffer.concat(parts)),
  )
  return fc.assert(property, { seed: 1, numRuns: 150 })
})

test('ends a block rightly, whatever an earlier block left in memory', async () => {
  const pieces = ['', 'x', 'xy', 'xyz'].flatMap((start) =>
    [1, 2, 3, 4, 5].flatMap((count) => ['aaaaaaaa', 'bcaabaaab', 'bcdeaaab', start + 'a'.repeat(count)]),
  )
  const streams = pieces.map((piece) => run('bzip2 -c', piece))
  await assertReads(scratch.file(Buffer.concat(streams)), Buffer.from(pieces.join('')))
})

test.each([
  ['one short period', Buffer.alloc(800_000, 'ab')],
  ['one long period', Buffer.alloc(700_000, noise(7000))],
  ['blocks that expand fifty-fold', Buffer.concat([Buffer.alloc(50_000_000, 'z'), table(9)])],
])('reads %s', (_, bytes) => assertReads(packed(bytes, 'lbzip2 -c'), bytes, { pool }))

test('keeps full blocks in order across several windows of input', async () => {
  const bytes = Buffer.concat([noise(2_000_000), table(100_000)])
  const stream = run('bzip2 -9c', bytes)
  await assertReads(scratch.file(Buffer.concat(Array(9).fill(stream))), Buffer.concat(Array(9).fill(bytes)), {
    pool,
  })
})

test.each(['314159265359', '177245385090'])('passes over the magic %s inside a block', async (magic) => {
  // A block's header has a bit for each byte value in use, so the choice of values can spell anything.
  const spelled = BigInt(`0x${magic}`).toString(2).padStart(48, '0')
  const values = Buffer.from([...spelled].flatMap((bit, place) => (bit === '1' ? [64 + place] : [])))
  const bytes = Buffer.alloc(250_000, values)
  const stream = run('bzip2 -1c', bytes)
  const bits = [...stream].map((byte) => byte.toString(2).padStart(8, '0')).join('')
  expect(bits.split(spelled).length - 1).toBeGreaterThan(3)
  await assertReads(scratch.file(stream), bytes, { pool })
})

test('reads two streams in turn on one thread', async () => {
  const contents = [Buffer.alloc(12_000_000, 'a'), Buffer.alloc(12_000_000, 'b')]
  const streams = await Promise.all(contents.map((bytes) => openSource({ path: packed(bytes) }, inlinePool)))
  for (const stream of streams) await stream.skip(5_000_000)
  for (const [index, stream] of streams.entries()) {
    assertSameBytes(await readRest(stream), contents[index].subarray(5_000_000))
    await stream.close()
  }
})

test('decodes one block for a reader who wants only the start', async () => {
  let blocks = 0
  const counting = { ...inlinePool, size: 8, run: (name, input) => (blocks++, inlinePool.run(name, input)) }
  const stream = await openSource({ path: packed(table(200_000)) }, counting)
  await stream.read(new Uint8Array(256 << 10))
  await stream.close()
  expect(blocks).toBe(1)
})

test('names each kind of fault', async () => {
  const path = packed(table(20_000), 'bzip2 -1c')
  const flipped = (place, mask) =>
    scratch.edited(path, (bytes) => (bytes[(bytes.length + place) % bytes.length] ^= mask))
  await assertFails(flipped(10, 1), 'damaged', /block fails its checksum/)
  await assertFails(flipped(-2, 1), 'damaged', /stream fails its checksum/)
  await assertFails(flipped(5, 1), 'damaged', /does not start where/)
  await assertFails(flipped(14, 0x80), 'damaged', /block fails its checksum/)
})

test('does not call a whole file cut short when its last block is damaged', async () => {
  const stream = run('bzip2 -c', table(20))
  for (let place = 10; place < stream.length - 11; place++) {
    const path = scratch.file(stream.with(place, stream[place] ^ 0x55))
    await assertFails(path, 'damaged', /or soon after: (?!it is cut short)/)
  }
})

test('reads the randomised blocks that Hadoop writes for repetitive data', async () => {
  const block =
    'QlpoOTFBWSZTWTHch1iAA44BAHgAIACQGaaBSU04iXYii2ptJGzaRbVEbUqmroRR2KjYLaiT1SpO0SNhQbQNobISenxdyRThQkDHch1g'
  await assertReads(scratch.file(Buffer.from(block, 'base64')), Buffer.from('abc'.repeat(3000)))
})
