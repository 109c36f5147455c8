import { spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { typedPeers } from './seeds.ts'

const DEFAULTS = { seed: 1, cpuSeconds: 5, trial: new URL('trial.ts', import.meta.url).href }

/** A report for each input. A child that dies is replaced, and the input that it was at is to blame. */
async function reportsOf(order) {
  const reports = []
  while (reports.length < order.count) {
    const args = [join(import.meta.dirname, 'child.ts'), JSON.stringify({ ...order, from: reports.length })]
    const child = spawn(process.execPath, ['--expose-gc', ...args], { stdio: ['ignore', 'pipe', 'pipe'] })
    const [printed, complaints] = await Promise.all([text(child.stdout), text(child.stderr)])
    const own = printed
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
    for (const report of own) reports.push(report)
    if (reports.length < order.count && !own.at(-1)?.isFatal)
      reports.push({ fault: `the process ends: ${complaints.slice(0, 600)}` })
  }
  return reports
}

/**
 * Gives a reader `count` mutations of the files in `seeds`. An input is `refused` with a clear error, is read as
 * another reader or the checksums have it (`agreed`), is read where no other would (`unjudged`), or shows a fault,
 * and then stays in its folder below `folder`.
 */
export async function campaign(folder, settings) {
  mkdirSync(folder, { recursive: true })
  const root = mkdtempSync(join(folder, 'inputs-'))
  const reports = await reportsOf({ ...DEFAULTS, ...settings, root })
  const open = reports.filter(({ pair }) => pair)
  if (open.length > 0) {
    writeFileSync(join(root, 'pairs'), JSON.stringify(open.map(({ pair }) => pair)))
    typedPeers('print(json.dumps(verdicts(json.load(open(sys.argv[1])))))', join(root, 'pairs')).forEach(
      (verdict, place) => {
        if (!/^(agreed|unjudged)$/.test(verdict)) return void (open[place].fault = `it differs: ${verdict}`)
        open[place].outcome = verdict
        rmSync(join(open[place].pair[0], '..'), { recursive: true })
      },
    )
  }
  const counted = (wanted) => reports.filter(({ outcome }) => outcome === wanted).length
  return {
    cpuSeconds: Math.round(reports.reduce((sum, { cpuSeconds = 0 }) => sum + cpuSeconds, 0)),
    refused: counted('refused'),
    agreed: counted('agreed'),
    unjudged: counted('unjudged'),
    faults: reports.flatMap(({ fault }, number) =>
      fault ? { fault, folder: join(root, String(number)) } : [],
    ),
  }
}
