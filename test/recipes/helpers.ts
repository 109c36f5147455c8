import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { newFolder } from '../engine/helpers.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')

export const recipeJson = (content) => JSON.stringify({ format: 'sluice-recipe', version: 1, ...content })

/** A folder with these files, and the command line run in it on a workspace of its own. */
export function project(files = {}) {
  const [folder, home] = [newFolder(), newFolder()]
  const at = (name) => join(folder, name)
  function write(name, content) {
    mkdirSync(dirname(at(name)), { recursive: true })
    writeFileSync(at(name), content.source ? recipeJson(content) : content)
    return at(name)
  }
  for (const [name, content] of Object.entries(files)) write(name, content)
  const env = { ...process.env, SLUICE_HOME: home }
  return {
    folder,
    home,
    at,
    write,
    text: (name) => readFileSync(at(name), 'utf8'),
    sluice: (...args) => spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env, cwd: folder }),
  }
}
