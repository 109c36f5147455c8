// Usage: node scripts/package.ts [--quick]
// Packages the build in out/ for this platform, into dist/. --quick compresses little.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { build } from 'electron-builder'
import config from '../electron-builder.config.ts'
import { buildDeb, buildPortable } from './package/linux.ts'
import { DEB, DIST, PORTABLE, ROOT } from './package/names.ts'

const { quick } = parseArgs({ options: { quick: { type: 'boolean', default: false } } }).values

rmSync(DIST, { recursive: true, force: true })
const compression = quick ? 'store' : 'normal'
const built = await build({ projectDir: ROOT, config: { ...config, compression }, publish: 'never' })
if (process.platform === 'linux') {
  const app = join(DIST, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`)
  buildPortable(app, quick)
  buildDeb(app, quick)
  built.push(PORTABLE, DEB)
}
console.log(built.join('\n'))
