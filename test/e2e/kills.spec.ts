import { setTimeout as sleep } from 'node:timers/promises'
import { worksIn } from './kill-works.ts'
import { isAlive, World } from './kill-world.ts'
import { expect, test } from './sluice.ts'

/** `SLUICE_KILLS=200 npm run test:e2e -- kills` is the full run. */
const KILLS = Number(process.env.SLUICE_KILLS ?? 8)
const SEED = Number(process.env.SLUICE_SEED ?? 1)
/** In turn. Starting the app again takes longest. */
const VICTIMS = ['job', 'command', 'query', 'app', 'job', 'command', 'query', 'job', 'command', 'app']

function seeded(seed) {
  let state = seed * 7919
  return () => (state = (state * 48271) % 2147483647) / 2147483647
}

/** Each kills one of this test's own processes, and tells whether there was one. `recover` ends once all is up again. */
const KILLERS = {
  job: {
    async kill({ sluice }, isOver) {
      for (; !isOver(); await sleep(50)) {
        const [pid] = await sluice.processes('job')
        if (pid && isAlive(pid)) return process.kill(pid, 'SIGKILL')
      }
    },
    async recover({ sluice }, error) {
      // The job may have had its result out already, and a batch goes on with its next input.
      if (error?.failure) await expect(sluice.page.getByText(error.failure.message).first()).toBeVisible()
      if (error?.failure)
        expect(error.failure).toMatchObject({
          kind: 'crashed',
          message: expect.stringMatching(/stopped: it was killed/),
        })
    },
  },
  command: {
    kill: ({ child }) => child.kill('SIGKILL'),
    // What a command leaves is cleared by whatever next opens the workspace.
    recover: (world) => world.command(['catalog', 'summary', `${world.sources}/feed`]),
  },
  query: {
    kill: async ({ sluice }) => process.kill((await sluice.processes('query'))[0], 'SIGKILL'),
    async recover({ sluice, engine }) {
      const toast = sluice.page.getByRole('alert').filter({ hasText: 'The engine was interrupted' })
      await expect(toast).toContainText('The query process stopped: it was killed')
      await engine.connected()
      await toast.getByRole('button').click()
    },
  },
  app: {
    async kill(world) {
      world.pids = await world.sluice.app.evaluate(({ app }) => [
        process.pid,
        ...app.getAppMetrics().map(({ pid }) => pid),
      ])
      return process.kill(world.pids[0], 'SIGKILL')
    },
    async recover(world) {
      await expect.poll(() => world.pids.filter(isAlive)).toEqual([])
      await world.start()
    },
  },
}

test(`${KILLS} kills at random moments lose nothing, and leave nothing`, async ({ sluice }) => {
  test.setTimeout(120_000 + KILLS * 60_000)
  const random = seeded(SEED)
  const world = new World(sluice)
  await world.start()
  const { jobs, queries, preferences, commands } = await worksIn(world)
  const shuffled = (works) =>
    works
      .map((work) => [random(), work])
      .sort(([a], [b]) => a - b)
      .map(([, work]) => work)
  const turns = {
    job: shuffled(jobs),
    command: shuffled(commands),
    query: shuffled([...jobs, ...queries]),
    app: shuffled([...jobs, ...queries, preferences]),
  }
  const lengths = new Map()

  async function begin(work) {
    await work.prepare?.()
    world.noteSources()
    const startedAt = performance.now()
    const run = { isOver: false }
    run.ended = work
      .run()
      .then(
        () => void lengths.set(work, performance.now() - startedAt),
        (error) => error,
      )
      .finally(() => (run.isOver = true))
    return run
  }

  for (let kills = 0; kills < KILLS;) {
    const victim = VICTIMS[kills % VICTIMS.length]
    const [work] = turns[victim]
    // A first run to its end tells how long the work takes, and leaves an output to replace.
    if (!lengths.has(work)) expect(await (await begin(work)).ended).toBeUndefined()
    const run = await begin(work)
    // More often late than early, where the output is moved into place.
    await Promise.race([sleep(Math.sqrt(random()) * lengths.get(work)), run.ended])
    const isKilled = !run.isOver && (await KILLERS[victim].kill(world, () => run.isOver))
    const error = await run.ended
    if (!isKilled) {
      expect(error).toBeUndefined()
      continue
    }
    await test.step(`kill ${++kills}: ${victim} in ${work.name}`, async () => {
      await KILLERS[victim].recover(world, error)
      await world.expectOrder()
      await work.verify()
      const hasResumed = error && (await work.finish?.())
      if (process.env.SLUICE_KILLS)
        console.log(
          [kills, victim, work.name, error ? 'cut short' : 'had ended', hasResumed ? 'resumed' : ''].join(
            '\t',
          ),
        )
    })
    turns[victim].push(turns[victim].shift())
  }
})
