import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { connect } from 'node:net'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { collectKind } from '../../src/engine/collect/kind.ts'
import { Framer } from '../../src/engine/collect/sources/frames.ts'
import { range } from '../engine/helpers.ts'
import { freePort } from '../servers/serve.ts'
import { collector, post, until } from './collector.ts'

async function listening(source, more?) {
  const port = await freePort()
  const feed = collector({ ...source, port }, more)
  const stop = feed.start()
  await feed.hears('Listening on 127.0.0.1')
  return { ...feed, port, stop }
}

const sendTcp = (port, text) => once(connect(port, '127.0.0.1').end(text).resume(), 'close')

function udpTo(port) {
  const socket = createSocket('udp4')
  onTestFinished(() => void socket.close())
  return (text) => new Promise((sent) => socket.send(text, port, '127.0.0.1', sent))
}

test('HTTP wants its token, limits size, and takes a repeated request once', async () => {
  const { port, stop, ...feed } = await listening({ from: 'http', maxEventKilobytes: 1 })
  await expect(collectKind.test(feed.settings, feed.context())).rejects.toThrow('the port is in use')
  expect((await post(port, '{"n":0}', { authorization: 'Bearer wrong' })).status).toBe(401)
  expect((await post(port, `{"n":0}\n{"n":"${'x'.repeat(1000)}"}`)).status).toBe(413)
  expect((await post(port, '\n'.repeat(8_000_001))).status).toBe(413)
  const key = { 'idempotency-key': 'a' }
  const answers = await Promise.all(range(3, async () => (await post(port, '{"n":1}\n{"n":2}', key)).json()))
  expect(answers.map(({ accepted }) => accepted)).toEqual([2, 2, 2])
  expect(feed.channel().waiting).toBe(2)
  expect((await post(port, '{"n":9}', key)).status).toBe(422)
  await post(port, '[\n {"n": 3, "id": 9007199254740993, "s": "x"},\n {"n": 4}\n]')
  expect(feed.channel((channel) => String(channel.items(2, 1)[0].body))).toContain('9007199254740993')
  await stop()
  expect((await feed.rows()).map(({ n }) => n)).toEqual([1, 2, 3, 4])
})

test('HTTP tells a sender when to come back', async () => {
  const slow = await listening({ from: 'http', maxEventsPerSecond: 1 })
  await post(slow.port, '{"n":1}\n'.repeat(500))
  expect((await post(slow.port, '{"n":1}')).status).toBe(429)
  const full = await listening({ from: 'http' }, { capacityMegabytes: 0.01 })
  await post(full.port, `${'not JSON'.repeat(2000)}\n`)
  const refused = await post(full.port, '{"n":1}')
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1'])
  await until(() => full.channel().setAside === 1)
  full.channel((channel) => channel.discard())
  await until(async () => (await post(full.port, '{"n":1}')).ok)
})

test('TCP lines all pass through a small channel, in order', async () => {
  const feed = await listening({ from: 'tcp', maxConnections: 1 }, { capacityMegabytes: 0.2 })
  const lines = range(20_000, (index) => `line é ${index}`)
  await sendTcp(feed.port, lines.join('\n'))
  await feed.stop()
  await feed.once()
  expect((await feed.rows()).map(({ line }) => line)).toEqual(lines)
  expect(feed.said.join()).toContain('The channel is full')
})

test('syslog of both RFCs comes over UDP and both TCP framings', async () => {
  const feed = await listening({ from: 'syslog' })
  const modern = '<165>1 2026-10-11T22:14:15.003Z web1 shop - ID47 [a@1 k="x\\]y"] two\nlines'
  await sendTcp(
    feed.port,
    `${modern.length} ${modern}<34>Oct  1 22:14:15 db1 su[007]: denied\n42 is no count\n`,
  )
  await udpTo(feed.port)('<13>Oct 11 22:14:15 cron: no host')
  await until(() => feed.channel().waiting === 4)
  await feed.stop()
  expect(await feed.rows()).toMatchObject([
    {
      facility: 'local4',
      severity: 'notice',
      host: 'web1',
      process: null,
      structured_data: '[a@1 k="x\\]y"]',
      message: 'two\nlines',
    },
    {
      facility: 'auth',
      severity: 'crit',
      time: 'Oct  1 22:14:15',
      host: 'db1',
      app: 'su',
      process: '007',
      message: 'denied',
    },
    { facility: null, message: '42 is no count' },
    { sender: '127.0.0.1', host: null, app: 'cron', message: 'no host' },
  ])
})

test('what UDP must drop is counted', async () => {
  const feed = await listening({ from: 'syslog', over: 'udp', maxEventsPerSecond: 1 })
  const send = udpTo(feed.port)
  await Promise.all(range(20, (index) => send(`<13>${index}`)))
  await feed.hears('Dropped 1 UDP message')
  const { counts, notices } = await feed.stop()
  expect(notices[0].message).toContain(`Dropped ${20 - counts.rows} UDP messages`)
})

test('frames do not depend on where a stream is cut', () => {
  const messages = fc.array(fc.tuple(fc.stringMatching(/^<[a-z0-9 ]{0,12}$/), fc.boolean()))
  const property = fc.property(messages, fc.integer({ min: 1, max: 9 }), (sent, size) => {
    const bytes = Buffer.from(
      sent.map(([text, isCounted]) => (isCounted ? `${text.length} ${text}` : `${text}\r\n`)).join(''),
    )
    const framer = new Framer('', 100, true)
    const events = range(Math.ceil(bytes.length / size), (at) =>
      framer.push(bytes.subarray(at * size, (at + 1) * size)),
    )
    expect(events.flat().map(({ body }) => String(body))).toEqual(sent.map(([text]) => text))
  })
  return fc.assert(property, { seed: 7 })
})
