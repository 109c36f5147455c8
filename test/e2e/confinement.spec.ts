import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { _electron } from '@playwright/test'
import { findElectron, SANDBOX_FLAGS } from '../../scripts/electron.ts'
import { ROOT } from './build.ts'
import { expect, test } from './sluice.ts'

const PAGE_URL = 'sluice://app/index.html'

/** Each runs in a page. One that reaches the test's server shows in its log, and any other gives true if it worked. */
const WAYS_OUT = {
  node: () => typeof require !== 'undefined' || typeof process !== 'undefined',
  eval: () =>
    new Promise(
      (resolve) => setTimeout('globalThis.ran = true') && setTimeout(() => resolve(globalThis.ran), 50),
    ),
  inlineScript() {
    document.head.append(
      Object.assign(document.createElement('script'), { text: 'globalThis.inline = true' }),
    )
    return globalThis.inline
  },
  file: async ({ file }) => (await (await fetch(file)).text()) === 'private',
  permission: async () => (await Notification.requestPermission()) === 'granted',
  fetch: ({ url }) => void fetch(url, { mode: 'no-cors' }).catch(() => {}),
  image: ({ url }) => void (new Image().src = url),
  beacon: ({ url }) => void navigator.sendBeacon(url),
  socket: ({ url }) => void new WebSocket(url.replace('http', 'ws')),
  frame: ({ url }) => document.body.append(Object.assign(document.createElement('iframe'), { src: url })),
  webview: () => 'loadURL' in document.createElement('webview'),
  async webrtc({ stun }) {
    globalThis.peer = new RTCPeerConnection({ iceServers: [{ urls: stun }] })
    globalThis.peer.createDataChannel('')
    await globalThis.peer.setLocalDescription()
  },
  window: ({ url }) => void globalThis.open(url),
  // Last, since it ends the page.
  navigation: ({ url }) => void setTimeout(() => (location.href = url), 500),
}

/** Tries every way against servers of its own on loopback. `used` fills as they get through. */
async function tryWaysOut(sluice, page, cleanUp) {
  const used = new Set()
  const server = createServer((request, response) =>
    response.end(String(used.add(request.url.slice(1)).size)),
  )
  const udp = createSocket('udp4').on('message', () => used.add('webrtc'))
  cleanUp.defer(() => void [server.close().closeAllConnections(), udp.close()])
  await Promise.all(
    [server.listen(0, '127.0.0.1'), udp.bind(0, '127.0.0.1')].map((each) => once(each, 'listening')),
  )
  const origin = `http://127.0.0.1:${server.address().port}`
  const file = pathToFileURL(sluice.write('private.txt', 'private')).href
  for (const [name, attempt] of Object.entries(WAYS_OUT)) {
    const given = { url: `${origin}/${name}`, stun: `stun:127.0.0.1:${udp.address().port}`, file }
    if (await page.evaluate(attempt, given).catch(() => false)) used.add(name)
    if (name === 'webrtc') await sleep(2000)
  }
  return { used, origin }
}

test('a window with no guards gets out by every way that is tried', async ({ sluice }) => {
  await using cleanUp = new AsyncDisposableStack()
  const app = await _electron.launch({
    executablePath: findElectron(),
    args: [join(import.meta.dirname, 'unguarded.js'), `--user-data-dir=${sluice.home}`, ...SANDBOX_FLAGS],
    env: { ...process.env, PAGE: sluice.write('page.html', '<p>Open</p>') },
  })
  cleanUp.defer(() => app.close())
  const page = await app.firstWindow()
  await page.getByText('Open').waitFor()
  const { used } = await tryWaysOut(sluice, page, cleanUp)
  await expect
    .poll(() => Object.keys(WAYS_OUT).filter((name) => !used.has(name)), { timeout: 20_000 })
    .toEqual([])
})

test('the page has no Node, no files, no network and no way out', async ({ sluice }) => {
  await using cleanUp = new AsyncDisposableStack()
  const page = await sluice.start()
  const handedOver = await sluice.watchBrowser()
  const { used, origin } = await tryWaysOut(sluice, page, cleanUp)
  await sleep(2000)
  const inMain = (url) =>
    sluice.app.evaluate(({ net }, url) => net.fetch(url).then(({ status }) => status), url)
  await expect(inMain(`${origin}/main`)).rejects.toThrow('ERR_BLOCKED_BY_CLIENT')
  expect([...used]).toEqual([])
  expect(sluice.app.windows().map((window) => window.url())).toEqual([PAGE_URL])

  // The scheme serves the page's folder, and nothing beside it.
  expect(await inMain(PAGE_URL)).toBe(200)
  for (const path of [
    '../main/index.js',
    '..%2Fmain%2Findex.js',
    '%2E%2E/main/index.js',
    '..%5Cmain%5Cindex.js',
  ])
    expect(await inMain(`sluice://app/${path}`)).toBe(404)

  const secure = `${origin.replace('http', 'https')}/`
  for (const url of [pathToFileURL(sluice.folder).href, secure.replace('//', '//name@'), secure])
    await page.evaluate((url) => void globalThis.open(url), url)
  await expect.poll(handedOver).toEqual([secure])

  // A page that blanks itself is brought back.
  const loaded = page.waitForEvent('framenavigated', (frame) => frame.url() === PAGE_URL)
  await page.evaluate(() => void setTimeout(() => (location.href = 'about:blank')))
  await loaded
  await page.waitForLoadState()
  expect(sluice.errors.splice(0).join()).toContain('Content Security Policy')
})

test('main answers only its own page, and only the calls that it lists', async ({ sluice }) => {
  const page = await sluice.start()
  const call = (name) =>
    page.evaluate(([name, path]) => globalThis.desktop.call(name, path), [name, sluice.folder])
  expect(await call('isFolder')).toBe(true)
  await expect(call('constructor')).rejects.toThrow('no such call')

  const preload = join(ROOT, 'out/preload/index.cjs')
  const answer = await sluice.app.evaluate(
    async ({ BrowserWindow }, [preload, url]) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } })
      await other.loadURL(url)
      return other.webContents.executeJavaScript("desktop.call('isFolder', '.').catch(String)")
    },
    [preload, PAGE_URL],
  )
  expect(answer).toContain('Only Sluice’s own page may ask')
})

test('what an earlier release kept in the window is taken over', async ({ sluice }) => {
  await sluice.start()
  await sluice.quit()
  const profile = join(sluice.home, 'window')
  expect(readFileSync(join(profile, 'sluice.json'), 'utf8')).toContain('bounds')
  for (const name of ['own-origin', 'Local Storage']) rmSync(join(profile, name), { recursive: true })
  const earlier = await _electron.launch({
    executablePath: findElectron(),
    args: [join(import.meta.dirname, 'unguarded.js'), `--user-data-dir=${profile}`, ...SANDBOX_FLAGS],
    env: { ...process.env, PAGE: sluice.write('page.html', '<p>Open</p>') },
  })
  const old = await earlier.firstWindow()
  await old.getByText('Open').waitFor()
  await old.evaluate(() => localStorage.setItem('sql-text', "SELECT 'unsaved'"))
  await earlier.close()

  const page = await sluice.start()
  await sluice.menu('show-sql')
  await expect(page.getByText("SELECT 'unsaved'")).toBeVisible()
  // Pictures and the empty page that the storage passes through have their own complaints.
  sluice.errors.length = 0
})
