// A longer campaign than the tests': node test/fuzz/run.ts [--count N] [--seed N] [READER...]
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { campaign } from './campaign.ts'
import { SEEDS, writeSeeds } from './seeds.ts'
import { converted } from './trial.ts'

const { values, positionals } = parseArgs({
  options: { count: { type: 'string', default: '2000' }, seed: { type: 'string', default: '1' } },
  allowPositionals: true,
})
const folder = mkdtempSync(join(tmpdir(), 'sluice-fuzz-'))
await writeSeeds(folder, converted)
for (const reader of positionals.length > 0 ? positionals : Object.keys(SEEDS)) {
  const settings = { reader, seeds: folder, count: Number(values.count), seed: Number(values.seed) }
  const { faults, ...counts } = await campaign(folder, settings)
  console.log(reader, { ...counts, faults: faults.length })
  const kinds = Map.groupBy(faults, ({ fault }) => fault.replace(/\/\S+|-?\d[\d,]*/g, '').slice(0, 110))
  for (const [{ fault, folder }, ...others] of kinds.values())
    console.log(`  ${1 + others.length} like ${folder}: ${fault.replace(/\s+/g, ' ').slice(0, 500)}`)
  if (faults.length > 0) process.exitCode = 1
}
if (!process.exitCode) rmSync(folder, { recursive: true })
