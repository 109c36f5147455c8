import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { publish, stagingFolder } from '../../src/engine/export/destination.ts'
import { ScratchFolders } from '../../src/engine/workspace/scratch.ts'

// Stages some files, and is killed just before the move with a given number.
const { home, output, files, moves } = JSON.parse(process.argv[2])
const staging = new ScratchFolders(home).create(stagingFolder(output))
for (const name of files) {
  fs.mkdirSync(join(staging, name, '..'), { recursive: true })
  fs.writeFileSync(join(staging, name), 'new')
}
let left = moves
for (const name of ['renameSync', 'linkSync']) {
  const move = fs[name]
  fs[name] = (...args) => (left-- === 0 ? process.kill(process.pid, 'SIGKILL') : move(...args))
}
syncBuiltinESMExports()
await publish(staging, output)
