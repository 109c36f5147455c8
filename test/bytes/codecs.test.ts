import { truncateSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { afterAll, describe, expect, test } from 'vitest'
import { listMembers, openSource } from '../../src/engine/bytes/open.ts'
import { inlinePool } from '../../src/engine/threads/pool.ts'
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
afterAll(scratch.remove)
const text = table(120_000)
const small = table(16)
const open = (path) => openSource({ path }, inlinePool)

test('the cases that also run inside Electron pass here', () => {
  const output = run([process.execPath, `${import.meta.dirname}/codec-check.ts`])
  expect(String(output)).toMatch(/^(\d+) of \1 codec cases passed/)
})

describe('a plain file', () => {
  test.each([
    '',
    'a',
    'BZh',
    'BZh9,BZh1\n1,2\n',
    'PK,name\n1,a\n',
    '7z\n',
    `${'x'.repeat(257)}ustar,${'x'.repeat(300)}`,
  ])('is text, though it reads %j', async (content) => {
    const path = scratch.file(content)
    await assertReads(path, Buffer.from(content), { compression: [] })
    expect(await listMembers(path, inlinePool)).toBeNull()
  })

  test('opens under any name', () => assertReads(scratch.file(small, `a 'b' "c" %20 *[1] é.csv.gz`), small))

  test('is skipped through by seeking', async () => {
    const path = scratch.file(small)
    truncateSync(path, 2 ** 40)
    const stream = await open(path)
    await stream.skip(2 ** 40 - 3)
    expect([stream.size, ...(await readRest(stream))]).toEqual([2 ** 40, 0, 0, 0])
    await stream.close()
  })

  test('that shrinks while it is read has changed', async () => {
    const path = scratch.file(text)
    const stream = await open(path)
    truncateSync(path, 1000)
    await expect(readRest(stream)).rejects.toMatchObject({ failure: { kind: 'changed' } })
    await stream.close()
  })

  test('must exist, be a file, and has no members', async () => {
    await assertFails(scratch.newPath(), 'not-found')
    await assertFails(scratch.root, 'usage', /folder/)
    await assertFails(scratch.file(small), 'not-found', /not an archive/, 'a.csv')
  })
})

describe.each([
  ['gzip', 'gzip -1c'],
  ['bzip2', 'bzip2 -1c'],
  ['zstd', 'zstd -c'],
  ['xz', 'xz -0c'],
])('%s', (name, command) => {
  const packed = run(command, text)
  const packedSmall = run(command, small)
  const packedEmpty = run(command, '')

  test('is read, empty or not', async () => {
    await assertReads(scratch.file(packed), text, { compression: [name] })
    await assertReads(scratch.file(packedEmpty), Buffer.alloc(0), { compression: [name] })
  })

  test('is read through concatenated streams', () =>
    assertReads(
      scratch.file(Buffer.concat([packedEmpty, packedSmall, packedEmpty, packedEmpty, packed, packedSmall])),
      Buffer.concat([small, text, small]),
    ))

  test('skips, and reports progress that rises to 1', async () => {
    const stream = await open(scratch.file(packed))
    const fractions = [stream.fraction()]
    for (const count of [3, 1000, 1_500_000]) {
      await stream.skip(count)
      fractions.push(stream.fraction())
    }
    assertSameBytes(await readRest(stream), text.subarray(1_501_003))
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b))
    expect([fractions[0], fractions[3] > 0.3, stream.fraction()]).toEqual([0, true, 1])
    await stream.close()
  })

  test('is damaged wherever it is cut', async () => {
    const twice = Buffer.concat([packedSmall, packedSmall])
    for (let length = 10; length < twice.length; length++) {
      if (length === packedSmall.length) continue
      await assertFails(scratch.file(twice.subarray(0, length)), 'damaged', /at byte \d/)
    }
    await assertFails(scratch.file(packed.subarray(0, packed.length >> 1)), 'damaged', /cut short/)
  })

  test('says that it is cut short, and where it ends', async () => {
    for (let length = 10; length < packedSmall.length; length++) {
      const message = RegExp(`at byte ${length.toLocaleString('en')} of its \\w+ data: it is cut short`)
      await assertFails(scratch.file(packedSmall.subarray(0, length)), 'damaged', message)
    }
  })

  test('never gives wrong bytes for a flipped bit', async () => {
    const twice = scratch.file(Buffer.concat([packedSmall, packedSmall]))
    let refused = 0
    for (let place = 10; place < 2 * packedSmall.length; place++) {
      const path = scratch.edited(twice, (bytes) => (bytes[place] ^= 1 << (place % 8)))
      await assertReads(path, Buffer.concat([small, small])).catch((error) => {
        expect(['damaged', 'unsupported'], `byte ${place}: ${error}`).toContain(error.failure?.kind)
        refused++
      })
    }
    expect(refused).toBeGreaterThan(1.6 * packedSmall.length)
  })

  test('keeps failing after a fault', async () => {
    const stream = await open(scratch.file(Buffer.concat([...Array(9).fill(packed), packed.subarray(0, -9)])))
    await expect(readRest(stream)).rejects.toThrow(/damaged/)
    await expect(readRest(stream)).rejects.toThrow(/damaged/)
    await stream.close()
  })

  test('is damaged if other data follows, also behind zeros', async () => {
    await assertFails(scratch.file(Buffer.concat([packed, small])), 'damaged')
    await assertFails(scratch.file(Buffer.concat([packed, Buffer.alloc(3 << 20), small])), 'damaged')
  })

  test('takes trailing zeros as its own program does', () => {
    const path = scratch.file(Buffer.concat([packed, Buffer.alloc(1024)]))
    return name === 'zstd' ? assertFails(path, 'damaged', /other data/) : assertReads(path, text)
  })

  test('passes on a fault of the layer around it', () =>
    assertFails(scratch.file(gzipSync(run(command, noise(300_000))).subarray(0, -4)), 'damaged', /gzip data/))
})

test('codecs nest, up to a limit', async () => {
  await assertReads(scratch.file(run('xz -c', gzipSync(small))), small, { compression: ['xz', 'gzip'] })
  const deep = Array.from({ length: 9 }).reduce((bytes) => gzipSync(bytes), small)
  await assertFails(scratch.file(deep), 'limit', /8 layers/)
})

test('zstd that needs a dictionary is refused by name', () => {
  const frame = run('zstd -c', small)
  const withId = Buffer.concat([frame.subarray(0, 6), Buffer.from([7]), frame.subarray(6)])
  withId[4] |= 1
  return assertFails(scratch.file(withId), 'unsupported', /dictionary/)
})
