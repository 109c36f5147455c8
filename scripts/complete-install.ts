// npm silently leaves out an optional package that wants a newer Node than npm itself runs on, and on Node 20
// the LZMA binary is one. Scripts run on the project's own Node, so installing once more from here brings it.
import { execFileSync } from 'node:child_process'

try {
  await import('@napi-rs/lzma')
} catch {
  const install = ['install', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund']
  execFileSync(process.execPath, [process.env.npm_execpath!, ...install], { stdio: 'inherit' })
}
