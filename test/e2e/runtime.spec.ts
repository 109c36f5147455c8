import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { findElectron } from '../../scripts/electron.ts'
import { expect, ROOT, test } from './sluice.ts'

test("the codecs are right on Electron's own Node", () => {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const { status, stdout, stderr } = spawnSync(findElectron(), [join(ROOT, 'test/bytes/codec-check.ts')], {
    env,
    encoding: 'utf8',
  })
  expect(status, stdout + stderr).toBe(0)
})

test('the page has no Node, no network and no way out', async ({ sluice }) => {
  const requests = []
  const server = createServer((request, response) => response.end(String(requests.push(request.url))))
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const url = `http://127.0.0.1:${server.address().port}/`
  const page = await sluice.start()

  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined'])
  await expect(page.evaluate((url) => fetch(url, { mode: 'no-cors' }), url)).rejects.toThrow()
  await expect(sluice.app.evaluate(({ net }, url) => net.fetch(url), url)).rejects.toThrow(
    'ERR_BLOCKED_BY_CLIENT',
  )
  expect(await page.evaluate((url) => globalThis.open(url), url)).toBeNull()
  expect(requests).toEqual([])
  expect(sluice.errors.splice(0).join()).toContain('Content Security Policy')
  server.close()
})
