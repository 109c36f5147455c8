import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { tokenNeed } from '../../src/contract/feeds/collect.ts'
import { newFolder, range } from '../engine/helpers.ts'
import { freePort } from '../servers/serve.ts'
import { partsIn, post, settingsOf, TOKEN } from './collector.ts'

const KILLS = 50
const ROWS = 20

test(
  'killed at random, collectors leave every file row, log line and acknowledged event once',
  { timeout: 600_000 },
  async () => {
    const [spool, log, port] = [newFolder(), join(newFolder(), 'app.log'), await freePort()]
    const sources = [
      { from: 'folder', path: spool },
      { from: 'log', path: log, lines: { as: 'json' } },
      { from: 'http', port },
    ]
    const feeds = sources.map((source) => ({
      home: newFolder(),
      settings: settingsOf(source, { rollSeconds: 0 }),
    }))
    const secrets = { [tokenNeed(feeds[2].settings.source).name]: TOKEN }
    function start(isOnce) {
      const args = [
        join(import.meta.dirname, 'collector-process.ts'),
        JSON.stringify({ feeds, secrets, once: isOnce }),
      ]
      const env = { ...process.env, NODE_COMPILE_CACHE: join(feeds[0].home, 'compiled') }
      const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
      onTestFinished(() => void child.kill('SIGKILL'))
      return { child, closed: once(child, 'close') }
    }
    const idsOf = (round) => range(ROWS, (index) => round * ROWS + index)
    const linesOf = (round) =>
      idsOf(round)
        .map((id) => `{"id":${id}}\n`)
        .join('')
    let acknowledged = 0
    // A request that got no answer is sent again with its key, as a client would.
    const send = () =>
      post(port, linesOf(acknowledged), { 'idempotency-key': String(acknowledged) }).then(
        ({ ok }) => ok && ++acknowledged,
        () => false,
      )

    const moments = await fc.sample(fc.noBias(fc.nat(300)), { seed: 50, numRuns: KILLS })
    for (const [round, moment] of moments.entries()) {
      writeFileSync(
        join(spool, `${round}.csv`),
        `id,kind\n${idsOf(round)
          .map((id) => `${id},x\n`)
          .join('')}`,
      )
      if (round % 7 === 6) renameSync(log, `${log}-${1000 + round}`)
      appendFileSync(log, linesOf(round).slice(0, 30))
      const { child, closed } = start(false)
      await Promise.race([once(child.stdout, 'data'), closed])
      appendFileSync(log, linesOf(round).slice(30))
      // However slow the machine, half of the kills come while parts are being published.
      const ready = round % 2 === 1 && Promise.race([once(child.stdout, 'data'), closed])
      const killed = Promise.resolve(ready)
        .then(() => setTimeout(moment))
        .then(() => child.kill('SIGKILL'))
      while (await send()) await setTimeout(10)
      await killed
      expect(await closed).toEqual([null, 'SIGKILL'])
    }
    const last = start(false)
    await once(last.child.stdout, 'data')
    expect(await send()).toBeTruthy()
    last.child.kill('SIGKILL')
    await last.closed
    expect(await start(true).closed).toEqual([0, null])

    for (const [index, rounds] of [KILLS, KILLS, acknowledged].entries()) {
      const parts = await partsIn(join(feeds[index].home, 'data'))
      expect(parts.length).toBeGreaterThan(1)
      expect(
        parts
          .flat()
          .map(({ id }) => id)
          .sort((a, b) => a - b),
      ).toEqual(range(rounds * ROWS))
    }
  },
)
