// Usage: node scripts/test-package.ts [arguments for Playwright]
// Runs the end-to-end tests against the Linux archive in dist/, unpacked outside the checkout.
import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { flipFuses, FuseV1Options, FuseVersion } from '@electron/fuses'
import { LINUX_WINDOW } from '../src/contract/product.ts'
import { PORTABLE } from './package/names.ts'

const NOBODY = 65534

/**
 * Root's tests start servers and read the checkout, so only the app becomes another user. It needs the display's key,
 * and any workspace that a test has prepared.
 */
const AS_NOBODY = `key="$HOME/display-key-$$"
[ -z "$XAUTHORITY" ] || install -o ${NOBODY} -m 600 "$XAUTHORITY" "$key"
export XAUTHORITY="$key"
[ ! -d "$SLUICE_HOME" ] || chown -Rh --from=0 ${NOBODY}:${NOBODY} "$SLUICE_HOME"
set -- setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups "$@"`

/** Starts a program of the package with a home of its own, and with none of the project's tools on the PATH. */
const starter = (program: string): string => `#!/bin/sh
export PATH=/usr/bin:/bin HOME="\${0%/*}/home"
umask 022
set -- "\${0%/*}/Sluice app/${program}" "$@"
${process.getuid?.() === 0 ? AS_NOBODY : ''}
exec "$@"
`

if (!existsSync(PORTABLE)) {
  console.error(`${PORTABLE} is missing. On Linux, "npm run package" makes it.`)
  process.exit(1)
}

const folder = mkdtempSync(join(tmpdir(), 'sluice-package-'))
try {
  chmodSync(folder, 0o755)
  const app = join(folder, 'Sluice app')
  mkdirSync(app)
  execFileSync('tar', ['--extract', '--file', PORTABLE, '--strip-components=1', '--directory', app])

  // Playwright drives Electron through Node's inspector, which the package has fused off. `sluice open` keeps the original.
  const driven = `${LINUX_WINDOW}-driven`
  copyFileSync(join(app, LINUX_WINDOW), join(app, driven))
  await flipFuses(join(app, driven), {
    version: FuseVersion.V1,
    [FuseV1Options.EnableNodeCliInspectArguments]: true,
  })
  writeFileSync(join(folder, 'window'), starter(driven), { mode: 0o755 })
  writeFileSync(join(folder, 'command'), starter('sluice'), { mode: 0o755 })

  // What the tests make, the app may change.
  process.umask(0)
  mkdirSync(join(folder, 'home'))
  const tests = [join(import.meta.dirname, 'test.ts'), 'e2e', ...process.argv.slice(2)]
  const env = { ...process.env, SLUICE_TEST_PACKAGE: folder, SLUICE_HOME: undefined }
  process.exitCode = spawnSync(process.execPath, tests, { stdio: 'inherit', env }).status ?? 1
} finally {
  rmSync(folder, { recursive: true, force: true })
}
