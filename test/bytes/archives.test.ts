import { mkdirSync, readFileSync, readdirSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { crc32, gzipSync } from 'node:zlib'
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

const small = table(40)
const large = table(60_000, 2)
const files = {
  'a.csv': small,
  'empty.csv': Buffer.alloc(0),
  "deep/it's 100% [é] 表.csv": large,
  [`deep/${'long'.repeat(40)}.csv`]: table(500, 3),
}
const litter = { '__MACOSX/deep/x': 'x', 'deep/._a.csv': 'x', '.DS_Store': 'x' }
function addFolderAndLink(folder) {
  mkdirSync(join(folder, 'hollow'))
  symlinkSync('a.csv', join(folder, 'link.csv'))
}
const namesIn = async (path) => (await listMembers(path, inlinePool)).map(({ name }) => name)

describe.each([
  ['zip -ry OUT .', ['zip', 'deflate']],
  ['zip -ry -0 OUT .', ['zip']],
  ['zip -ry -fz OUT .', ['zip', 'deflate']],
  // With descriptors, zip fails on a link that its folder happens to list first.
  ['zip -ry -fd OUT . -x link.csv', ['zip', 'deflate']],
  ['zip -ry -Z bzip2 OUT .', ['zip', 'bzip2']],
  ['7zz a -snl -tzip -mx1 -mm=LZMA OUT .', ['zip', 'lzma']],
  ['7zz a -snl -tzip -mx1 -mm=XZ OUT .', ['zip', 'xz']],
  ['tar --format=gnu -cf OUT .', ['tar']],
  ['tar --format=pax -czf OUT .', ['gzip', 'tar']],
  ['tar -cjf OUT .', ['bzip2', 'tar']],
  ['tar --zstd -cf OUT .', ['zstd', 'tar']],
  ['7zz a -snl -t7z -mx1 OUT .', ['7z', 'lzma2']],
  ['7zz a -snl -t7z -mx1 -ms=off -mhc=off OUT .', ['7z', 'lzma2']],
  ['7zz a -snl -t7z -mx1 -ms=2f -m0=LZMA OUT .', ['7z', 'lzma']],
  ['7zz a -snl -t7z -mx1 -m0=BZip2 -ms=on OUT .', ['7z', 'bzip2']],
  ['7zz a -snl -t7z -mx1 -m0=Deflate OUT .', ['7z', 'deflate']],
  ['7zz a -snl -t7z -m0=Copy OUT .', ['7z']],
])('%s', (command, compression) => {
  const path = scratch.archive(command, { ...files, ...litter }, addFolderAndLink)

  test('lists its files, without folders, links or litter', async () => {
    const members = await listMembers(path, inlinePool)
    expect(members.map(({ name, bytes }) => [name, bytes]).sort()).toEqual(
      Object.entries(files)
        .map(([name, bytes]) => [name, bytes.length])
        .sort(),
    )
  })

  test('reads each of them', async () => {
    for (const [member, bytes] of Object.entries(files)) {
      await assertReads(path, bytes, { member, compression: bytes === large ? compression : undefined })
    }
  })

  test('skips within a member of known size', async () => {
    const stream = await openSource({ path, member: Object.keys(files)[2] }, inlinePool)
    await stream.skip(1_200_000)
    expect([stream.size, stream.fraction()]).toEqual([large.length, 1_200_000 / large.length])
    assertSameBytes(await readRest(stream), large.subarray(1_200_000))
    await stream.close()
  })

  test('lists the choices when none or a wrong one is named', async () => {
    await assertFails(path, 'usage', /4 files.*empty\.csv/)
    await assertFails(path, 'not-found', /"link\.csv".*empty\.csv/, 'link.csv')
  })

  test('is damaged when cut short', async () => {
    const cut = (share) => scratch.edited(path, (bytes) => bytes.subarray(0, bytes.length * share))
    for (const share of [0.02, 0.5, 0.9]) await assertFails(cut(share), 'damaged')
  })
})

describe.each([
  'zip OUT',
  'zip -0 OUT',
  'tar -czf OUT',
  '7zz a -t7z OUT',
  '7zz a -t7z -mhc=off -m0=LZMA OUT',
  '7zz a -t7z -m0=Copy OUT',
])('%s', (command) => {
  test('needs no name for its only member, and takes a codec off it', async () => {
    const stream = await openSource(
      { path: scratch.archive(command, { a: gzipSync(small), ...litter }) },
      inlinePool,
    )
    expect([stream.compression.at(-1), stream.size]).toEqual(['gzip', null])
    assertSameBytes(await readRest(stream), small)
    await stream.close()
  })

  test('never gives wrong bytes for a flipped bit', async () => {
    const whole = scratch.archive(command, { a: small, b: table(9) })
    const { length } = readFileSync(whole)
    let refused = 0
    for (let place = 6; place < length; place += 3) {
      const path = scratch.edited(whole, (bytes) => (bytes[place] ^= 1 << (place % 8)))
      await assertReads(path, small, { member: 'a' }).catch((error) => {
        expect(['damaged', 'unsupported', 'not-found'], `byte ${place}: ${error}`).toContain(
          error.failure?.kind,
        )
        refused++
      })
    }
    expect(refused).toBeGreaterThan(length / 9)
  })
})

test.each([
  ['zip -P secret OUT', /encryption/],
  ['7zz a -tzip -mem=AES256 -psecret OUT', /encryption/],
  ['7zz a -tzip -mm=Deflate64 OUT', /Deflate64/],
  ['7zz a -t7z -psecret OUT', /encryption/],
  ['7zz a -t7z -psecret -mhe OUT', /encryption/],
  ['7zz a -t7z -m0=PPMd OUT', /PPMd/],
  ['7zz a -t7z -mf=BCJ2 OUT', /BCJ2/],
])('%s is refused by name', (command, name) =>
  assertFails(scratch.archive(command, { a: small }), 'unsupported', name),
)

test.each(['gnu', 'pax'])('a sparse file in a %s tar is refused by name', (format) => {
  const grow = (folder) => truncateSync(join(folder, 'a'), 1 << 24)
  return assertFails(
    scratch.archive(`tar --format=${format} -Scf OUT`, { a: small }, grow),
    'unsupported',
    /sparse/,
  )
})

test('an archive that needs seeking is refused inside another layer', async () => {
  const inner = readFileSync(scratch.archive('zip OUT', { a: small }))
  await assertFails(scratch.file(gzipSync(inner)), 'unsupported', /zip archive inside gzip/)
  await assertFails(scratch.archive('tar -cf OUT', { inner }), 'unsupported', /zip archive inside tar/)
})

test('members of one name are all reachable', async () => {
  const versions = [
    ['a.csv', 'first'],
    ['a (2).csv', 'other'],
    ['a.csv', 'second'],
  ]
  const parts = versions.map(([name, text]) => readFileSync(scratch.archive('tar -cf OUT', { [name]: text })))
  const path = scratch.file(Buffer.concat(parts))
  const names = await namesIn(path)
  expect(names).toEqual(['a.csv', 'a (2).csv', 'a (3).csv'])
  for (const [index, member] of names.entries())
    await assertReads(path, Buffer.from(versions[index][1]), { member })
})

test('an archive of only folders holds no files', async () => {
  const path = scratch.archive('7zz a -t7z OUT .', {}, (folder) =>
    mkdirSync(join(folder, 'a'), { recursive: true }),
  )
  expect(await namesIn(path)).toEqual([])
  await assertFails(path, 'not-found', /no files/)
})

describe('zip', () => {
  test('takes names that point outside it as just names', async () => {
    const rename = (bytes) =>
      Buffer.from(bytes.toString('latin1').replaceAll('up/a.csv', '../a.csv'), 'latin1')
    const path = scratch.edited(scratch.archive('zip OUT', { 'up/a.csv': small }), rename)
    await assertReads(path, small, { member: '../a.csv' })
  })

  test('reads the zstd method', () => {
    const path = scratch.edited(scratch.archive('zip -0 OUT', { a: run('zstd -c', small) }), (bytes) => {
      const record = bytes.lastIndexOf('PK\x01\x02')
      bytes.writeUInt16LE(93, record + 10)
      bytes.writeUInt32LE(crc32(small), record + 16)
      bytes.writeUInt32LE(small.length, record + 24)
    })
    return assertReads(path, small, { compression: ['zip', 'zstd'] })
  })

  test('checks a member as its last byte is read', async () => {
    const path = scratch.edited(scratch.archive('zip -0 OUT', { a: large }), (bytes) => (bytes[5000] ^= 1))
    const stream = await openSource({ path }, inlinePool)
    await expect(stream.read(new Uint8Array(large.length))).rejects.toThrow(/"a" in .* checksum/)
    await stream.close()
  })
})

describe('tar', () => {
  test('is recognised in its oldest form, and whatever its first name looks like', async () => {
    await assertReads(scratch.archive('tar --format=v7 -cf OUT', { a: small }), small)
    await assertReads(scratch.archive('tar -cf OUT', { 'BZh91AY&SY': small }), small, {
      member: './BZh91AY&SY',
    })
  })

  test('is damaged when cut between members, or when a header is', async () => {
    const path = scratch.archive('tar -cf OUT', { a: 'one', b: 'two' })
    await assertFails(
      scratch.edited(path, (bytes) => bytes.subarray(0, 1024)),
      'damaged',
      /1,024.*cut short/,
    )
    await assertFails(
      scratch.edited(path, (bytes) => (bytes[1030] ^= 1)),
      'damaged',
      /header/,
    )
  })

  test('gives the start of a named member without decoding the rest', async () => {
    const whole = scratch.archive('tar -czf OUT', { a: noise(20 << 20), b: small })
    const path = scratch.edited(whole, (bytes) => bytes.subarray(0, -100))
    const stream = await openSource({ path, member: 'a' }, inlinePool)
    expect(await stream.read(new Uint8Array(256 << 10))).toBe(256 << 10)
    await expect(readRest(stream)).rejects.toThrow(/cut short/)
    await stream.close()
  })
})

describe('7z', () => {
  test('names a nameless member after the archive', async () => {
    const path = scratch.newPath('posts.xml.7z')
    run(['7zz', 'a', '-si', path], small)
    expect(await namesIn(path)).toEqual(['posts.xml'])
  })

  test('reads LZMA2 with a dictionary of over 64 MB', () => {
    const bytes = Buffer.alloc(70 << 20, small)
    return assertReads(scratch.archive('7zz a -t7z -mx1 -md=128m OUT', { a: bytes }), bytes)
  })

  /** An archive with right checksums around any index. */
  function withIndex(index, statedSize = index.length) {
    const start = Buffer.alloc(32).fill('7z\xbc\xaf\x27\x1c', 0, 6, 'latin1')
    start.writeBigUInt64LE(BigInt(statedSize), 20)
    start.writeUInt32LE(crc32(index), 28)
    start.writeUInt32LE(crc32(start.subarray(12)), 8)
    return scratch.file(Buffer.concat([start, index]))
  }

  test('allocates nothing for what an index only claims', async () => {
    const trillion = 'ff0010a5d4e8000000'
    for (const index of [`01040600${trillion}09`, `0105${trillion}00`, `0105${trillion}0e01ff00`]) {
      await assertFails(withIndex(Buffer.from(index, 'hex')), 'damaged', /7z index/)
    }
    await assertFails(withIndex(Buffer.from([1, 0]), 2 ** 40), 'limit', /256 MB/)
  })
})

test.skipIf(process.platform !== 'linux')(
  'closing early or failing leaks no descriptor or thread',
  async () => {
    const bytes = Buffer.alloc(24 << 20, large)
    const commands = ['zip -1 OUT', 'tar -cf OUT', 'tar --zstd -cf OUT', '7zz a -t7z -mx1 OUT']
    const paths = commands.map((command) => scratch.archive(command, { a: bytes, b: small }))
    async function openAndLeave(rounds) {
      for (const path of Array(rounds).fill(paths).flat()) {
        const stream = await openSource({ path, member: 'a' }, inlinePool)
        await stream.read(new Uint8Array(256 << 10))
        await stream.close()
        await assertFails(path, 'not-found', /no member/, 'c')
      }
      return ['fd', 'task'].map((folder) => readdirSync(`/proc/self/${folder}`).length)
    }
    const [descriptors, threads] = await openAndLeave(1)
    const after = await openAndLeave(10)
    expect(after[0]).toBeLessThanOrEqual(descriptors)
    // The LZMA library keeps a few idle threads for a while.
    expect(after[1]).toBeLessThan(threads + 5)
  },
)
