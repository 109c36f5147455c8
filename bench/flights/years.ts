// Usage: node bench/flights/years.ts [SCALE]. It generates the files, and prints their folder.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { requireSystemPackages } from '../../scripts/system-packages.ts'
import { planeTable } from '../../src/engine/samples/airline.ts'
import { flightYear } from '../../src/engine/samples/flight-years.ts'
import { writeRecords } from '../../src/engine/samples/write.ts'
import { BENCH_FOLDER } from '../inputs.ts'

const SEED = 7
/** In thousands, from 1987. They rise as the Data Expo's do, to 123 million in all. */
const ROWS = [
  1300, 5200, 5000, 5300, 5100, 5100, 5100, 5200, 5300, 5400, 5400, 5400, 5500, 5700, 6000, 5300, 6500, 7100,
  7100, 7100, 7400, 7000,
]

/** The workspace that `run.ts` fills and `window.ts` opens. */
export const FLIGHTS_HOME: string = join(BENCH_FOLDER, 'flights-home')

export interface Years {
  folder: string
  planes: string
  rows: number
}

/** 22 synthetic `.csv.bz2` files and a table of their planes, generated the first time. */
export async function syntheticYears(scale: number): Promise<Years> {
  requireSystemPackages(['lbzip2'])
  const folder = join(BENCH_FOLDER, `synthetic-years-x${scale}`)
  const counts = ROWS.map((thousands) => Math.round(thousands * 1000 * scale))
  mkdirSync(folder, { recursive: true })
  for (const [index, rows] of counts.entries()) {
    const [path, plain] = [join(folder, `${1987 + index}.csv.bz2`), `${folder}.csv`]
    if (existsSync(path)) continue
    await writeRecords(plain, flightYear(1987 + index, rows, SEED), Infinity)
    execFileSync('lbzip2', ['--force', plain])
    renameSync(`${plain}.bz2`, path)
  }
  const planes = `${folder}-planes.csv`
  writeFileSync(planes, planeTable(SEED))
  return { folder, planes, rows: counts.reduce((sum, rows) => sum + rows) }
}

if (import.meta.main) console.log((await syntheticYears(Number(process.argv[2] ?? 1))).folder)
