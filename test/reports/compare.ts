// Runs the command line and the reference calculation, and holds one against the other.
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect } from 'vitest'
import { pythonWith, TEST_PACKAGES } from '../../scripts/python.ts'
import { newFolder } from '../engine/helpers.ts'

const CLI = join(import.meta.dirname, '../../src/cli/index.ts')
const SCRIPTS = { stackexchange: 'site_report.py', wikipedia: 'wiki_report.py', flights: 'flights_report.py' }
const python = pythonWith(TEST_PACKAGES)
const env = {
  ...process.env,
  SLUICE_HOME: newFolder(),
  // An odd zone, since the machine's must change nothing.
  TZ: 'Pacific/Chatham',
  // Otherwise much of each run goes on stripping the source's types again.
  NODE_COMPILE_CACHE: newFolder(),
}

const output = async (program, args) =>
  (await promisify(execFile)(program, args, { env, maxBuffer: 1 << 28 })).stdout

export const sluice = (...args) => output(process.execPath, [CLI, ...args])

export const printed = (...args) => sluice('report', ...args)

export const reported = async (kind, ...args) => JSON.parse(await printed(kind, ...args, '--json'))

export async function calculated(kind, ...args) {
  const script = join(import.meta.dirname, 'reference', SCRIPTS[kind])
  return JSON.parse(await output(python, ['-B', script, ...args]))
}

/** Where two JSON values differ. Numbers may differ by `margin`, or by what the order of a sum explains. */
function differences(actual, expected, margin, path) {
  if (typeof actual === 'number' && typeof expected === 'number') {
    if (Math.abs(actual - expected) <= Math.max(margin, Math.abs(expected) * 1e-11)) return []
  }
  if ([actual, expected].every((value) => value && typeof value === 'object')) {
    if (Array.isArray(actual) !== Array.isArray(expected)) return [`${path}: only one is a list`]
    const keys = [...new Set([...Object.keys(expected), ...Object.keys(actual)])]
    // A few for each key, so that one shifted list does not hide the rest.
    return keys
      .flatMap((key) => differences(actual[key], expected[key], margin, `${path}.${key}`))
      .slice(0, path ? 4 : Infinity)
  }
  return actual === expected ? [] : [`${path}: ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`]
}

export function expectSame(actual, expected, margin = 0) {
  expect(differences(actual, expected, margin, '')).toEqual([])
}

/** A site's report without `site`, which comes from the file's name and not from the XML. */
export const figuresOf = (report) => ({ ...report, site: undefined })

/** The command line's report, once every figure of it has matched the reference. */
export async function checked(kind, inputs, flags = [], referenceInputs = inputs) {
  const [report, reference] = await Promise.all([
    reported(kind, ...inputs, ...flags),
    calculated(kind, ...referenceInputs, ...flags),
  ])
  expectSame(figuresOf(report), reference)
  return report
}

export const period = (from, to) => ['--from', from, '--to', to]
