import { gzipSync } from 'node:zlib'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { freeBytes } from '../../src/engine/workspace/disk.ts'
import { digest, feedOf, messagesOf } from './feed.ts'
import { bytesOf, dumpStatus, send, startUnruly } from './servers.ts'

const BODY = bytesOf('body', 40_000)
const OTHER = bytesOf('other', 40_000)
const WHOLE = { a: digest(BODY) }
const LONG_AGO = { 'last-modified': 'Mon, 01 Jan 2024 00:00:00 GMT' }
const servers = []
afterAll(() => servers.forEach((server) => server.stop()))

async function serving(onGet, settings = {}, onHead?) {
  const server = await startUnruly(onGet, onHead)
  servers.push(server)
  return { server, feed: feedOf([`${server.url}/a`], settings) }
}
const rangesOf = ({ gets }) =>
  gets.map(({ headers }) => [headers.range, headers['if-range']].join(' ').trim())

describe.concurrent('a dropped connection', () => {
  test.each([
    [{ etag: '"one"' }, 'bytes=10000- "one"'],
    [LONG_AGO, `bytes=10000- ${LONG_AGO['last-modified']}`],
    [{ etag: 'W/"weak"' }, ''],
    [{ 'last-modified': 'Fri, 01 Jan 2100 00:00:00 GMT', date: 'Fri, 01 Jan 2100 00:00:00 GMT' }, ''],
    [{}, ''],
  ])('with %j is followed by the range "%s"', async (headers, range) => {
    const { server, feed } = await serving((request, response, number) =>
      send(request, response, BODY, { headers, upTo: number === 0 ? 10_000 : undefined }),
    )
    await feed.run()
    expect([feed.files(), rangesOf(server)]).toEqual([WHOLE, ['', range]])
  })

  test('uses up no retry while the file gets further', async () => {
    const { feed } = await serving(
      (request, response, number) =>
        send(request, response, BODY, { upTo: [10_000, 20_000, 30_000][number] }),
      { retries: 1 },
    )
    expect((await feed.run()).counts.bytes).toBe(BODY.length)
    expect(feed.files()).toEqual(WHOLE)
  })

  test('is given up on if it never gets further', async () => {
    const { server, feed } = await serving(
      (request, response) => send(request, response, BODY, { headers: {}, upTo: 10_000 }),
      { retries: 2 },
    )
    await expect(feed.run()).rejects.toThrow('was dropped')
    expect([feed.files(), server.gets.length]).toEqual([{}, 3])
  })

  test.each([false, true])('never splices a changed file (If-Range ignored: %s)', async (ignoresIfRange) => {
    const { feed } = await serving((request, response, number) =>
      number === 0
        ? send(request, response, OTHER, { upTo: 10_000 })
        : send(request, response, BODY, { headers: { etag: '"two"' }, ignoresIfRange }),
    )
    await feed.run()
    expect(feed.files()).toEqual(WHOLE)
  })

  test.each([
    ['another range', 206, { 'content-range': 'bytes 5000-39999/40000' }, BODY.subarray(5000)],
    ['another length', 206, { 'content-range': 'bytes 10000-49999/50000' }, OTHER],
    ['a refusal of the range', 416, {}, ''],
    [
      'the start of the range',
      206,
      { 'content-range': 'bytes 10000-10999/40000' },
      BODY.subarray(10_000, 11_000),
    ],
  ])('gets past %s', async (_what, status, headers, body) => {
    const { feed } = await serving((request, response, number) =>
      number === 1
        ? response.writeHead(status, { etag: '"one"', ...headers }).end(body)
        : send(request, response, BODY, { upTo: number === 0 ? 10_000 : undefined }),
    )
    await feed.run()
    expect(feed.files()).toEqual(WHOLE)
  })

  test('is noticed in a chunked answer', async () => {
    const { feed } = await serving(
      (_request, response) => response.write('start', () => response.destroy()),
      { retries: 0 },
    )
    await expect(feed.run()).rejects.toThrow('was dropped')
    expect(feed.files()).toEqual({})
  })

  test("is resumed on a manifest's hashes alone, and begun again if they then fail", async () => {
    const { server } = await serving((request, response, number) => {
      if (number === 0) response.end(JSON.stringify(dumpStatus('/w', { job: { a: BODY } })))
      else
        send(request, response, number === 1 ? OTHER : BODY, {
          headers: {},
          upTo: number === 1 ? 10_000 : undefined,
        })
    })
    const feed = feedOf({ from: 'wikimedia', url: `${server.url}/w/`, jobs: ['job'] })
    await feed.run()
    expect([feed.files(), rangesOf(server)]).toEqual([WHOLE, ['', '', 'bytes=10000-', '']])
  })
})

describe.concurrent('a server', () => {
  test('that stalls before or within its answer is timed out', async () => {
    const { server, feed } = await serving(
      (request, response, number) =>
        number === 0 || send(request, response, BODY, number === 1 ? { upTo: 10_000, stalls: true } : {}),
      { stallSeconds: 1 },
    )
    await feed.run()
    expect([feed.files(), rangesOf(server).at(-1)]).toEqual([WHOLE, 'bytes=10000- "one"'])
    const silent = await serving((request, response) =>
      send(request, response, BODY, { upTo: 1, stalls: true }),
    )
    await expect(silent.feed.run({ stallSeconds: 1, retries: 0 })).rejects.toThrow('sent nothing for 1 s')
  })

  test.each([
    ['seconds', () => ({ 'retry-after': '3' })],
    [
      'a date by its own clock',
      () => ({ date: LONG_AGO['last-modified'], 'retry-after': 'Mon, 01 Jan 2024 00:00:03 GMT' }),
    ],
  ])('that gives Retry-After in %s is left alone that long', async (_what, headers) => {
    const { server, feed } = await serving((request, response, number) =>
      number === 0 ? response.writeHead(429, headers()).end() : send(request, response, BODY),
    )
    await feed.run()
    expect(server.gets[1].at - server.gets[0].at).toBeGreaterThanOrEqual(3000)
  })

  test('that asks for a day of quiet gets it for every file', async () => {
    const { server } = await serving((_request, response) =>
      response.writeHead(503, { 'retry-after': '86400' }).end(),
    )
    await expect(feedOf([`${server.url}/{1..5}`], { atOnce: 1 }).run()).rejects.toThrow(
      'left alone for 1,440 minutes',
    )
    expect(server.gets).toHaveLength(1)
  })

  test.each([
    [503, 3],
    [403, 1],
    [204, 1],
  ])('that answers %i is asked %i times, with growing waits', async (status, tries) => {
    const { server, feed } = await serving((_request, response) => response.writeHead(status).end(), {
      retries: 2,
    })
    await expect(feed.run()).rejects.toThrow(`answered ${status}`)
    expect([feed.files(), server.gets.length]).toEqual([{}, tries])
    server.gets
      .slice(1)
      .forEach(({ at }, index) => expect(at - server.gets[index].at).toBeGreaterThan(700 * 2 ** index))
  })

  test('that is waited for does not hold up a stop', async () => {
    const { server, feed } = await serving((_request, response) =>
      response.writeHead(429, { 'retry-after': '800' }).end(),
    )
    const stop = new AbortController()
    const running = feed.run({}, { signal: stop.signal })
    await vi.waitUntil(() => server.gets.length, { timeout: 60_000 })
    await sleep(1500)
    stop.abort()
    expect((await running).counts).toEqual({ files: 0, bytes: 0 })
  })

  test('that has gone is not tried for every file', async () => {
    let isFirst = true
    const { server } = await serving(
      (_request, response) => response.end('a'),
      {},
      (_request, response) => {
        if (isFirst) server.stop()
        isFirst = false
        response.destroy()
      },
    )
    const notices = []
    const report = (_counts, notice) => notice && notices.push(notice)
    await expect(feedOf([`${server.url}/{1..500}`], { retries: 1 }).run({}, { report })).rejects.toThrow(
      'All 500 files failed',
    )
    expect(messagesOf({ notices })).toMatch(/refused the connection[^]* and 49\d more: Not tried/)
  })

  test('is asked for two files at a time, by a client that says who it is', async () => {
    let [open, most] = [0, 0]
    const { server } = await serving(async (_request, response) => {
      most = Math.max(most, ++open)
      await vi.waitUntil(() => most > 1, { timeout: 60_000 })
      await sleep(50)
      open--
      response.end('text')
    })
    expect((await feedOf([`${server.url}/{1..8}`]).run()).counts.files).toBe(8)
    expect(most).toBe(2)
    expect(server.gets[0].headers['user-agent']).toMatch(/^Sluice\/\d+\.\d+\.\d+ /)
  })

  test('has no say in the name, and what it compresses stays compressed', async () => {
    const packed = gzipSync(BODY)
    const headers = { 'content-encoding': 'gzip', 'content-disposition': 'attachment; filename="../b"' }
    const { feed } = await serving((request, response) => send(request, response, packed, { headers }))
    expect(messagesOf(await feed.run())).toContain('sent it compressed')
    expect(feed.files()).toEqual({ a: digest(packed) })
  })

  test('that sends a web page of no stated length earns two warnings', async () => {
    const { feed } = await serving(({ socket }) =>
      socket.end('HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Log in'),
    )
    expect(messagesOf(await feed.run())).toMatch(/gives no length[^]*web page/)
  })

  test('that sends a login page does not have it replace the data', async () => {
    const bodies = ['a,b\n1,2\n', '\n<!DOCTYPE html>\n<p>Log in']
    const answer = (_, response) => response.end(bodies[0])
    const { feed } = await serving(answer, {}, answer)
    await feed.run()
    const data = bodies.shift()
    await expect(feed.run()).rejects.toThrow('sent a web page')
    expect(feed.files()).toEqual({ a: digest(data) })
  })

  test('that gives no length cannot have a stop taken for the end', async () => {
    const { feed } = await serving(({ socket }) => socket.write('HTTP/1.0 200 OK\r\n\r\nstart'))
    await feed.stopAfter(1)
    expect(feed.files()).toEqual({})
  })

  test('that tells no versions apart has its file compared', async () => {
    const { feed } = await serving((_request, response, number) => response.end(number < 2 ? OTHER : BODY))
    const summaries = [await feed.run(), await feed.run(), await feed.run()].map(({ counts }) => counts.files)
    expect([summaries, feed.files()]).toEqual([[1, 0, 1], WHOLE])
  })

  test('that refuses HEAD is asked for one byte', async () => {
    const { feed } = await serving(
      (_request, response) => response.writeHead(206, { 'content-range': 'bytes 0-0/1234' }).end('x'),
      {},
      (_request, response) => response.writeHead(403).end(),
    )
    expect((await feed.preview()).rows[0].slice(2, 4)).toEqual(['1234', 'New'])
  })

  test('that sends more than its manifest says is cut off', async () => {
    const { server } = await serving((_request, response, number) => {
      response.write(number === 0 ? JSON.stringify(dumpStatus('/w', { job: { a: 'short' } })) : BODY)
      if (number === 0) response.end()
    })
    const feed = feedOf({ from: 'wikimedia', url: `${server.url}/w/`, jobs: ['job'] })
    await expect(feed.run()).rejects.toThrow('more than 5 bytes')
    expect([feed.files(), feed.parts()]).toEqual([{}, []])
  })

  test('that sends on and on is stopped before the drive is full', async () => {
    const block = Buffer.alloc(1 << 20)
    // It does end in time, so that a broken guard fails the test and spares the drive.
    let blocks = 0
    const { feed } = await serving((_request, response) =>
      response.on('drain', () => (blocks++ < 2000 ? response.write(block) : response.end())).write(block),
    )
    const keepFreeGB = (freeBytes(feed.base) - 50e6) / 1e9
    await expect(feed.run({ keepFreeGB })).rejects.toThrow('The drive is nearly full')
    expect(feed.files()).toEqual({})
  })
})

describe.concurrent('a redirect', () => {
  const redirecting = (to) => {
    const answer = (request, response) =>
      request.url === '/a' ? response.writeHead(302, { location: to }).end() : send(request, response, BODY)
    return serving(answer, {}, answer)
  }

  test('on the same host is followed, and the name stays', async () => {
    const { feed } = await redirecting('/moved/b')
    await feed.run()
    expect(feed.files()).toEqual(WHOLE)
  })

  test('to another host is followed only once that is allowed', async () => {
    const other = (await redirecting('')).server
    const { feed } = await redirecting(`${other.url}/b?signature=abc`)
    const failure = {
      message: `a: It redirects to ${other.host}, a host that this feed does not name.`,
      advice: expect.stringContaining(`add ${other.host} to “Other hosts”`),
    }
    await expect(feed.run()).rejects.toMatchObject({ failure })
    await expect(feed.test()).rejects.toMatchObject({ failure })
    expect(messagesOf(await feed.preview())).toContain(failure.message)
    expect(other.requests).toEqual([])
    await feed.run({ allowedHosts: [other.host] })
    expect(feed.files()).toEqual(WHOLE)
  })

  test.each([
    ['/a', 'more than 10 times'],
    ['data:text/plain,a', 'something other than'],
  ])('to %s is refused', async (to, words) => {
    await expect((await redirecting(to)).feed.run()).rejects.toThrow(words)
  })
})
