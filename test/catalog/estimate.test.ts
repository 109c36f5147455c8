import { readFileSync, statSync } from 'node:fs'
import { constants, crc32, deflateRawSync } from 'node:zlib'
import { afterAll, expect, test } from 'vitest'
import { estimateFiles } from '../../src/engine/catalog/estimate.ts'
import { noise, run, scratchFolder, table } from '../bytes/fixtures.ts'
import { failureOf, range, readSources } from '../engine/helpers.ts'

const { file, archive, remove } = scratchFolder()
afterAll(remove)

const sized = (path) => ({ path, bytes: statSync(path).size })
const sizeOf = async (paths, exact = false) =>
  (await estimateFiles([paths].flat().map(sized), exact)).unpacked
const exactly = (bytes) => ({ bytes, isExact: true })
const repeated = (bytes, count) => Buffer.concat(range(count, () => bytes))
const fromFile = (command, bytes) => run([...command.split(' '), '-c', file(bytes)])

const SMALL = table(5000)
/** More than a quick estimate unpacks. */
const LARGE = repeated(table(50_000), 24)

test.each(['cat', 'gzip', 'bzip2', 'xz', 'zstd'])(
  'small files from %s are exact, also when joined',
  async (command) => {
    const packed = run(command, SMALL)
    const paths = [file(packed), file(repeated(packed, 3)), file(run(command, '')), file('')]
    expect(await sizeOf(paths)).toEqual(exactly(4 * SMALL.length))
  },
)

test("xz's index is exact, over blocks, streams and padding", async () => {
  const stream = run('xz -0 --block-size=300000', LARGE.subarray(0, 1_000_001))
  expect(await sizeOf(file(repeated(Buffer.concat([stream, Buffer.alloc(8)]), 30)))).toEqual(
    exactly(30_000_030),
  )
})

test('many xz files are exact, and tars among them are told apart', async () => {
  const packed = run('xz -0', SMALL)
  const tarred = readFileSync(archive('tar cJf OUT', { a: SMALL }))
  const paths = [
    ...range(200, (day) => file(packed, `${day}.csv.xz`)),
    ...range(5, (day) => file(tarred, `${day}.tar.xz`)),
  ]
  expect(await sizeOf(paths)).toEqual(exactly(205 * SMALL.length))
})

test("zstd's frames are exact, in each width of their size", async () => {
  const skippable = Buffer.from('502a4d18020000000000', 'hex')
  const contents = [LARGE, SMALL.subarray(0, 100), SMALL.subarray(0, 300), Buffer.alloc(1 << 20)]
  const frames = contents.flatMap((bytes) => [fromFile('zstd -1', bytes), skippable])
  expect(await sizeOf(file(Buffer.concat(frames)))).toEqual(exactly(Buffer.concat(contents).length))
})

test.each(['zip -1 OUT.zip', '7zz a -mx1 -t7z OUT', 'tar cf OUT'])(
  'the index of %s is exact',
  async (command) => {
    const path = archive(command.replace('.zip', ''), { a: LARGE, b: SMALL })
    expect(await sizeOf(path)).toEqual(exactly(LARGE.length + SMALL.length))
  },
)

test('layers inside layers are taken off', async () => {
  const packed = run('gzip', SMALL)
  const paths = [
    archive('zip OUT', { 'a.gz': packed }),
    archive('tar cJf OUT', { a: SMALL }),
    archive('tar czf OUT', { 'a.gz': packed }),
    file(run('xz', packed)),
  ]
  for (const path of paths) expect(await sizeOf(path)).toEqual(exactly(SMALL.length))
})

test.each([
  ['gzip -1', 24],
  ['bzip2 -1', 6],
  ['zstd -1', 24],
])('long joined members from %s are estimated, and exact on request', async (command, count) => {
  const member = table(50_000)
  const path = file(repeated(run(command, member), count))
  const { bytes, isExact } = await sizeOf(path)
  expect([isExact, bytes / (count * member.length)]).toEqual([false, expect.closeTo(1, 1)])
  expect(await sizeOf(path, true)).toEqual(exactly(count * member.length))
})

test("gzip's own field sharpens an estimate, but proves nothing", async () => {
  expect(await sizeOf(file(run('gzip -1', LARGE)))).toEqual({ bytes: LARGE.length, isExact: false })
})

const MEMBER_BYTES = 64 << 20
const huge = () => file(repeated(run('gzip -1', Buffer.alloc(MEMBER_BYTES)), 66))

test('a gzip file of over 4 GB is not taken for what its field says', async () => {
  const path = huge()
  const { bytes, isExact } = await sizeOf(path)
  expect([isExact, bytes / (66 * MEMBER_BYTES)]).toEqual([false, expect.closeTo(1, 1)])
  expect(await sizeOf(path, true)).toEqual(exactly(66 * MEMBER_BYTES))
}, 120_000)

test('the field of one gzip member of over 4 GB is unwrapped', async () => {
  const zeros = Buffer.alloc(MEMBER_BYTES)
  const blocks = repeated(deflateRawSync(zeros, { finishFlush: constants.Z_FULL_FLUSH }), 66)
  const trailer = Buffer.alloc(8)
  trailer.writeUInt32LE(range(66).reduce((crc) => crc32(zeros, crc), 0))
  trailer.writeUInt32LE((66 * MEMBER_BYTES) % 2 ** 32, 4)
  const path = file(Buffer.concat([run('gzip', '').subarray(0, -8 - 2), blocks, deflateRawSync(''), trailer]))
  expect(await sizeOf(path)).toEqual({ bytes: 66 * MEMBER_BYTES, isExact: false })
}, 60_000)

test('measuring can be cancelled', async () => {
  const files = [sized(huge())]
  expect(await failureOf(estimateFiles(files, true, AbortSignal.timeout(50)))).toMatchObject({
    kind: 'cancelled',
  })
})

test('of very many files a sample is taken, of each kind', async () => {
  const [packed, plain] = [sized(file(run('gzip', SMALL), 'a.gz')), sized(file(SMALL, 'a.csv'))]
  const files = range(100_000, (index) => ({ ...(index % 1000 === 7 ? plain : packed) }))
  const { bytes, isExact } = (await estimateFiles(files, false)).unpacked
  expect([isExact, bytes]).toEqual([false, 100_000 * SMALL.length])
})

test.each(['gzip', 'xz', 'zstd'])(
  'a cut-short file from %s makes an estimate, and fails an exact count',
  async (command) => {
    const whole = file(fromFile(command, SMALL))
    const paths = [whole, file(readFileSync(whole).subarray(0, -20))]
    expect((await sizeOf(paths)).isExact).toBe(false)
    expect(await failureOf(sizeOf(paths, true))).toMatchObject({
      kind: 'damaged',
      message: expect.stringContaining(paths[1]),
    })
  },
)

test('no files need next to nothing', async () => {
  expect(await sizeOf([])).toEqual(exactly(0))
})

test.each([
  ['numbers and names', table(400_000)],
  [
    'random text',
    noise(6 << 20)
      .toString('base64')
      .replace(/.{64}/g, '$&\n'),
  ],
])('the room needed covers two tables of %s, and not many more', async (_, content) => {
  const path = file(content)
  const stored = statSync((await readSources([{ path }])).path).size
  const [{ neededBytes }, { neededBytes: spare }] = [
    await estimateFiles([sized(path)], false),
    await estimateFiles([], false),
  ]
  expect((neededBytes - spare) / stored).toBeGreaterThan(2)
  expect((neededBytes - spare) / stored).toBeLessThan(15)
})
