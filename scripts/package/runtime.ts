import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** conda adds its own prefix to where libraries are looked for. From a package, that is a stranger's folder. */
const CONDA_SEARCH_PATH = /^\$ORIGIN[^\0]*\/\.\.\/lib\b[^\0]*/

function forgetCondaPrefix(path: string): void {
  const bytes = readFileSync(path)
  for (let at = bytes.indexOf('$ORIGIN'); at >= 0; at = bytes.indexOf('$ORIGIN', at + 1)) {
    const found = CONDA_SEARCH_PATH.exec(bytes.toString('latin1', at, bytes.indexOf(0, at) + 1))
    if (found) bytes.fill(0, at + '$ORIGIN'.length, at + found[0].length)
  }
  writeFileSync(path, bytes)
}

/** Takes out of a copy of Linux's Electron what Sluice does not need. */
export function trimRuntime(folder: string, fromConda: boolean): void {
  const matching = (...patterns: string[]): string[] =>
    globSync(patterns, { cwd: folder }).map((name) => join(folder, name))
  // conda's build swaps Chromium's graphics libraries for others, which Chromium cannot load. It draws without them.
  const graphics = fromConda ? ['libEGL*', 'libGLESv2*', 'libvulkan*', '*swiftshader*'] : []
  for (const path of matching('resources/default_app.asar', 'version', ...graphics)) rmSync(path)
  if (fromConda)
    matching('electron', 'chrome-sandbox', 'chrome_crashpad_handler', '*.so').forEach(forgetCondaPrefix)
}
