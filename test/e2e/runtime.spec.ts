import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { findElectron } from '../../scripts/electron.ts'
import { expect, ROOT, test } from './sluice.ts'

test("the codecs are right on Electron's own Node", () => {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const { status, stdout, stderr } = spawnSync(findElectron(), [join(ROOT, 'test/bytes/codec-check.ts')], {
    env,
    encoding: 'utf8',
  })
  expect(status, stdout + stderr).toBe(0)
})
