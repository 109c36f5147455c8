import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { Random } from '../src/engine/samples/random.ts'

const FILES = 2000
const HOUR = 3_600_000
const COUNTRIES = ['US', 'DE', 'FR', 'GB', 'JP', 'BR', 'IN', 'CA']

/** Hourly logs of a shop, as small gzip files. The later half has a column more. */
export function writeFeed(folder: string, seed: number, rowsPerFile: number): void {
  if (existsSync(folder)) return
  const random = new Random(seed)
  const partial = `${folder}.partial`
  rmSync(partial, { recursive: true, force: true })
  mkdirSync(partial, { recursive: true })
  for (let file = 0; file < FILES; file++) {
    const start = Date.UTC(2024, 0, 1) + file * HOUR
    const width = file < FILES / 2 ? 6 : 7
    const count = Math.ceil(rowsPerFile * (0.5 + random.next()))
    const rows = Array.from({ length: count }, (_, row) => [
      new Date(start + (row * HOUR) / count).toISOString().slice(0, 19),
      random.rank(200_000),
      random.rank(500),
      ((99 + random.rank(300) * 10) / 100).toFixed(2),
      COUNTRIES[random.rank(COUNTRIES.length)],
      `/articles/${random.rank(3000)}`,
      random.chance(0.3) ? random.below(50) : '',
    ])
    const header = ['time', 'user', 'article', 'price', 'country', 'page', 'campaign']
    const text = [header, ...rows].map((row) => `${row.slice(0, width)}\n`).join('')
    const name = `shop_${new Date(start).toISOString().slice(0, 13)}.csv.gz`
    writeFileSync(join(partial, name), gzipSync(text))
  }
  renameSync(partial, folder)
}
