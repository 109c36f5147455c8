// Free of vitest, so that codec-check.ts can use it inside Electron.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { SluiceError } from '../../src/contract/errors.ts'
import { openSource } from '../../src/engine/bytes/open.ts'
import { inlinePool } from '../../src/engine/threads/pool.ts'

export function run(command, input?, cwd?) {
  const [program, ...args] = Array.isArray(command) ? command : command.split(' ')
  const env = { ...process.env, LC_ALL: 'C.UTF-8' }
  return execFileSync(program, args, { input, cwd, env, maxBuffer: 1 << 30, stdio: 'pipe' })
}

/** A temporary folder. No file in it has an extension that gives its format away. */
export function scratchFolder() {
  const root = mkdtempSync(join(tmpdir(), 'sluice-bytes-'))
  let count = 0
  const newPath = (name = `${count++}.data`) => join(root, name)
  function file(bytes, name?) {
    const path = newPath(name)
    writeFileSync(path, bytes)
    return path
  }
  /** `OUT` in the command stands for the archive. The names of `files` are added to its end. */
  function archive(command, files, prepare?) {
    const [folder, path] = [newPath(), newPath()]
    for (const [name, bytes] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      writeFileSync(join(folder, name), bytes)
    }
    prepare?.(folder)
    const words = command.split(' ').map((word) => (word === 'OUT' ? path : word))
    run(words.includes('.') ? words : [...words, ...Object.keys(files)], undefined, folder)
    return path
  }
  /** A copy of a file, after `edit` has changed its bytes or returned others. */
  function edited(path, edit) {
    const bytes = readFileSync(path)
    const result = edit(bytes)
    return file(Buffer.isBuffer(result) ? result : bytes)
  }
  return { root, newPath, file, archive, edited, remove: () => rmSync(root, { recursive: true }) }
}

export function noise(length, seed = 1) {
  const bytes = Buffer.alloc(length)
  for (let index = 0, state = seed; index < length; index++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0
    bytes[index] = state >>> 24
  }
  return bytes
}

export function table(rows, seed = 1) {
  const random = noise(rows * 2, seed)
  const line = (_, row) =>
    `${row},${random[2 * row] * 37},name ${random[2 * row + 1]}${' '.repeat(row % 7)}\n`
  return Buffer.from(Array.from({ length: rows }, line).join(''))
}

/** Reads into shared memory, as the scanners do. */
export async function readRest(stream, step = 300_007) {
  const target = new Uint8Array(new SharedArrayBuffer(step))
  const parts = []
  for (let count = step; count === step;) {
    count = await stream.read(target)
    parts.push(Buffer.from(target.subarray(0, count)))
  }
  return Buffer.concat(parts)
}

export async function readSource(path, member?, pool = inlinePool) {
  const stream = await openSource({ path, member }, pool)
  try {
    return { bytes: await readRest(stream), compression: stream.compression, size: stream.size }
  } finally {
    await stream.close()
  }
}

/** Quicker than a deep comparison, and its message stays short. */
export function assertSameBytes(actual, expected) {
  assert.equal(actual.length, expected.length)
  assert.ok(actual.equals(expected), 'the bytes differ')
}

export async function assertReads(
  path,
  expected,
  { member = undefined, compression = undefined, pool = inlinePool } = {},
) {
  const result = await readSource(path, member, pool)
  assertSameBytes(result.bytes, expected)
  if (compression) assert.deepEqual(result.compression, compression)
}

export function assertFails(path, kind, pattern = /./, member?) {
  return assert.rejects(readSource(path, member), (error) => {
    assert.ok(error instanceof SluiceError, error)
    assert.equal(error.failure.kind, kind, error.message)
    assert.ok(error.message.includes(path), error.message)
    assert.match(error.message, pattern)
    return true
  })
}
