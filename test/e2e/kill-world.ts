import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { ledger, namesBelow, stateOfFiles } from '../faults/ledgers.ts'
import { COMMAND } from './build.ts'
import { engineOf } from './engine-port.ts'
import { expect } from './sluice.ts'

export function isAlive(pid) {
  try {
    // A process that has ended still answers a signal until its parent has asked after it.
    if (process.platform === 'linux') return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** The app with some sources of its own, and what must hold of them all after any fault. */
export class World {
  editions = 0
  /** The ledger that each source holds now. */
  held = new Map()

  constructor(sluice) {
    this.sluice = sluice
    ;[this.sources, this.outputs, this.temporary] = ['in', 'out', 'tmp'].map((name) =>
      join(sluice.folder, name),
    )
    for (const folder of [join(this.sources, 'feed'), this.outputs, this.temporary])
      mkdirSync(folder, { recursive: true })
  }

  async start() {
    const { TMPDIR } = process.env
    process.env.TMPDIR = this.temporary
    const started = this.sluice.start()
    this.engine = await engineOf(await started)
    if (TMPDIR) process.env.TMPDIR = TMPDIR
    else delete process.env.TMPDIR
    this.api = this.engine.api
  }

  /** Gives a source new contents, and its path. */
  rewrite(name, rows) {
    const path = join(this.sources, name)
    this.held.set(path, ledger(rows, ++this.editions))
    writeFileSync(path, this.held.get(path).text)
    return path
  }

  /** Fails unless the job ends well. */
  async done(job) {
    for (let now = job; now; await sleep(100)) {
      if (now.state === 'done') return now
      if (now.state !== 'running')
        throw Object.assign(new Error(now.failure?.message), { failure: now.failure })
      now = (await this.api.jobs()).find(({ id }) => id === job.id)
    }
  }

  async open(source) {
    const { datasetId, job } = await this.api.open(source)
    await this.done(job)
    return datasetId
  }

  async command(args) {
    const env = { ...process.env, SLUICE_HOME: this.sluice.home, TMPDIR: this.temporary }
    const child = (this.child = spawn(COMMAND[0], [...COMMAND.slice(1), ...args], { env }))
    let said = ''
    child.stderr.on('data', (text) => (said += text))
    child.stdout.resume()
    const [status] = await once(child, 'close')
    if (status !== 0 && status !== 3) throw new Error(said)
    return said
  }

  noteSources() {
    this.sourcesBefore = stateOfFiles(this.sources)
  }

  async expectOrder() {
    const { home } = this.sluice
    expect(stateOfFiles(this.sources)).toEqual(this.sourcesBefore)
    const datasets = await this.api.datasets()
    await expect.poll(() => this.sluice.processes('job')).toEqual([])
    const leftovers = () => [
      ...[this.outputs, join(home, 'datasets'), join(home, 'samples')]
        .flatMap(namesBelow)
        .filter((name) => name.includes('.partial')),
      ...readdirSync(this.temporary).filter((name) => name.startsWith('sluice')),
      // The running query process has one.
      ...readdirSync(join(home, 'work')).slice(1),
      ...readdirSync(join(home, 'datasets')).filter(
        (name) => !datasets.some(({ revision }) => revision === name),
      ),
    ]
    expect(leftovers()).toEqual([])
    const kept = join(home, 'resume', 'reads')
    expect(
      existsSync(kept) ? namesBelow(kept).filter((name) => name.endsWith('journal')).length : 0,
    ).toBeLessThan(3)
    const catalog = new Sqlite(join(home, 'catalog.sqlite'), { readonly: true })
    expect(catalog.pragma('integrity_check', { simple: true })).toBe('ok')
    catalog.close()
    await expect(this.sluice.page.getByText('The workspace did not open')).toHaveCount(0)
  }
}
