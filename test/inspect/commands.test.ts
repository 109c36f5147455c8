import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { writeFeed } from './files.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const env = { ...process.env, SLUICE_HOME: newFolder() }
const sluice = (...args) => spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env })
const feed = writeFeed(newFolder(), 'parquet')

test('inspect prints the anatomy, and what filters could skip', () => {
  const where = ['--where', 'id>=3000', '--where', "day < '2024-02-02'", '--where', 'city is not missing']
  const { groups, skipping, columns } = JSON.parse(sluice('inspect', feed, '--json', ...where).stdout)
  expect([groups.length, groups[1].chunks[0].min, columns[6].path]).toEqual([
    40,
    '100',
    ['buyer', 'tags', 'element'],
  ])
  expect(skipping).toMatchObject({
    skipped: { groups: 38, rows: 3800 },
    filtered: [{ groups: 30 }, { groups: 8 }, { groups: 0 }],
  })
  const { stdout } = sluice('inspect', feed, ...where)
  expect(stdout).toMatch(/^city +[\d,]+ +1,000 +Lima +Zürich/m)
  expect(stdout).toContain('38 of 40 row groups can be skipped: 3,800 of 4,000 rows')
})

test('inspect refuses a condition that it cannot judge', () => {
  expect(sluice('inspect', feed, '--where', 'idx = 1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('“idx = 1” is not a column'),
  })
  expect(sluice('inspect', writeFeed(newFolder(), 'avro'), '--where', 'id = 1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Only Parquet and ORC'),
  })
})

test('schema prints only the schema, narrow or as declared', () => {
  const path = fileOf('id,xmin\n1,ab\n2,\n', 'points.2024.csv')
  expect(sluice('schema', path, '--as', 'postgresql')).toMatchObject({
    status: 0,
    stdout: 'CREATE TABLE "points.2024" (\n  "id" smallint NOT NULL,\n  "xmin_" varchar(2)\n);\n',
    stderr: expect.stringContaining('Note: “xmin” is named “xmin_”'),
  })
  expect(sluice('schema', path, '--as', 'orc', '--declared').stdout).toBe('struct<id:bigint,xmin:string>\n')
  expect(sluice('schema', path, '--as', 'oracle').status).toBe(2)
})

test('compare-schemas takes a saved schema, and fails if it is told what to expect', () => {
  const older = fileOf(sluice('schema', fileOf('id\n1\n'), '--as', 'avro', '--declared').stdout, 'older.avsc')
  const newer = fileOf('id,note\n1.5,x\n')
  const compare = (...flags) => sluice('compare-schemas', older, newer, ...flags)
  expect(JSON.parse(compare('--json').stdout).compatible).toEqual({
    backward: true,
    forward: false,
    full: false,
  })
  expect(compare('--expect', 'backward')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/retyped +id +null \| long +null \| double/),
  })
  expect(compare('--expect', 'backward', '--require-filled')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Backward compatible: no'),
  })
})
