// npm silently leaves out an optional package that wants a newer Node than npm itself runs on, and on Node 20
// the LZMA binary is one. So it is installed once more, with npm on Sluice's own Node.
// Not TypeScript, which Node refuses to run from inside node_modules.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

const { resolve } = createRequire(import.meta.url)
const LZMA = '@napi-rs/lzma'

try {
  await import(LZMA)
} catch {
  const library = dirname(resolve(LZMA))
  const { version } = JSON.parse(readFileSync(join(library, 'package.json'), 'utf8'))
  // Elsewhere, since the npm that runs this script is still at work on our own folder.
  const scratch = mkdtempSync(join(tmpdir(), 'sluice-install-'))
  try {
    const install = [
      'install',
      `${LZMA}@${version}`,
      '--prefix',
      scratch,
      '--global=false',
      '--ignore-scripts',
    ]
    const node = resolve(`node/bin/node${process.platform === 'win32' ? '.exe' : ''}`)
    execFileSync(node, [process.env.npm_execpath, ...install, '--no-audit', '--no-fund'], {
      stdio: 'inherit',
    })
    const scope = join(scratch, 'node_modules/@napi-rs')
    for (const binary of readdirSync(scope).filter((name) => name.startsWith('lzma-')))
      cpSync(join(scope, binary), join(library, '..', binary), { recursive: true })
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
