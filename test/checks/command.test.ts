import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { writeFaultyFeed } from './feed.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const env = { ...process.env, SLUICE_HOME: newFolder() }
const check = (...args) => spawnSync(process.execPath, [BIN, 'check', ...args], { encoding: 'utf8', env })

test('prints findings as JSON, with the rows of each file and a key of the user’s', () => {
  const { status, stdout } = check(
    ...writeFaultyFeed(newFolder()).paths,
    '--json',
    '--key',
    'order_id',
    '--key',
    'amount',
  )
  const { rows, rejectedRows, files, checks } = JSON.parse(stdout)
  expect([status, rows, rejectedRows, files.map(({ rows }) => rows)]).toEqual([
    3,
    1203,
    1,
    [200, 200, 200, 200, 203, 200],
  ])
  expect(
    Object.fromEntries(checks.map(({ name, findings }) => [name, findings.map(({ count }) => count)])),
  ).toEqual({
    fieldCounts: [1, 1],
    schemaDrift: [200, 200, 400, 200],
    missingMarkers: [3, 3],
    oddValues: [3],
    flatColumns: [1203, 1203],
    duplicateKeys: [5],
    duplicateRows: [3],
    key: [3],
  })
  expect(checks[0].findings[0].listed).toMatchObject([{ file: 'orders_20240304.csv', line: 202 }])
})

test('prints each fix as the flags that apply it', () => {
  const path = fileOf('id,ref,same\n1,5,x\n2,TBD,x\n3,7,x\n4,8,x\n', 'refs.csv')
  const { status, stdout } = check(path)
  expect([status, stdout]).toEqual([0, expect.stringContaining('1 × TBD  (refs.csv, line 3)')])
  const [missing, aside, leaveOut] = [...stdout.matchAll(/: (--.*)/g)].map(([, words]) => words.split(' '))
  expect([...missing, ...leaveOut]).toEqual(['--missing', 'ref=TBD', '--leave-out', 'same'])
  expect(check(path, ...missing, ...leaveOut).stdout).toMatch(/^4 rows, 2 columns: nothing found/)
  expect(check(path, ...aside)).toMatchObject({ status: 3, stdout: expect.stringMatching(/^3 rows/) })
})
