import { execFileSync } from 'node:child_process'
import { pythonWith, TEST_PACKAGES } from '../scripts/python.ts'

let path

/** Runs Python, which has other people's readers and writers, and parses the JSON that it prints, if any. */
export function python(code, ...args) {
  path ??= pythonWith(TEST_PACKAGES)
  const printed = execFileSync(path, ['-c', `import json, sys\n${code}`, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  })
  return printed.trim() ? JSON.parse(printed) : undefined
}
