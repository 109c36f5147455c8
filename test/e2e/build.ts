import { join, resolve } from 'node:path'
import { findElectron, SANDBOX_FLAGS } from '../../scripts/electron.ts'

export const ROOT = resolve(import.meta.dirname, '../..')

/** Where scripts/test-package.ts has unpacked the package, if that is tested and not the checkout's build. */
export const UNPACKED = process.env.SLUICE_TEST_PACKAGE

/** The program and first arguments that start the window. */
export const WINDOW = UNPACKED ? [join(UNPACKED, 'window')] : [findElectron(), ROOT, ...SANDBOX_FLAGS]

/** The same for the command line. */
export const COMMAND = UNPACKED
  ? [join(UNPACKED, 'command')]
  : [process.execPath, join(ROOT, 'bin/sluice.js')]
