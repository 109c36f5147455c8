import { once } from 'node:events'
import { chmodSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { requireSystemPackages } from '../../scripts/system-packages.ts'
import { UNPACKED, WINDOW } from './build.ts'
import { Charts } from './charts.ts'
import { writeSite } from './dumps.ts'
import { expect, test } from './sluice.ts'

test('a full run over local files opens no connection from any process', async ({ sluice }) => {
  test.skip(process.platform !== 'linux' || Boolean(UNPACKED), 'it watches the system calls of Linux')
  test.slow()
  requireSystemPackages(['strace'])
  const log = join(sluice.folder, 'calls.log')
  const trace = `strace -D -f -qq --seccomp-bpf -e signal=none -e trace=connect,sendto,sendmsg,sendmmsg,execve -s 200 -o '${log}'`
  const traced = sluice.write('traced', `#!/bin/sh\nexec ${trace} '${WINDOW[0]}' "$@"\n`)
  chmodSync(traced, 0o755)
  sluice.window = [traced, ...WINDOW.slice(1)]
  // A name that is looked up shows too: as a packet to a server, or as a call on the system's resolver.
  const connections = () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .filter((line) => /\{sa_family=AF_INET|sun_path="[^"]*resolve/.test(line))

  const charts = await Charts.ofSales(sluice)
  const { page } = sluice
  await sluice.profile('price')
  await sluice.section('Charts').click()
  await charts.column('shop').click()
  await charts.export(charts.builder, 'png')
  await sluice.section('Checks').click()
  await sluice.button('Export as HTML').click()
  await sluice.finishConversion('checks.html')
  await sluice.button('Done').click()
  await sluice.button('Convert').click()
  await sluice.finishConversion('sales.parquet')
  await expect(sluice.figure('Rows out')).toHaveText('730')
  await page.keyboard.press('Escape')
  await sluice.drop(writeSite(sluice.folder, 'brew'))
  await expect(sluice.figure('Questions')).toHaveText('240')
  await sluice.button('Export website').click()
  await sluice.finishConversion('website')
  await expect(page.getByText('Wrote website')).toBeVisible()

  // The query process and at least three jobs were watched.
  expect(readFileSync(log, 'utf8').match(/execve.*node\.mojom\.NodeService/g).length).toBeGreaterThan(3)
  expect(connections()).toEqual([])

  // The watch does see a connection that is made.
  const server = createServer((socket) => socket.destroy())
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const { port } = server.address()
  const connect = (_, port) => void process.getBuiltinModule('node:net').connect(port, '127.0.0.1').unref()
  await Promise.all([once(server, 'connection'), sluice.app.evaluate(connect, port)])
  await sluice.quit()
  server.close()
  expect(connections()).toEqual([expect.stringContaining(`htons(${port})`)])
})
