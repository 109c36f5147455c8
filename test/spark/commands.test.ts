import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { wikiXml } from '../e2e/dumps.ts'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { sharedSpark } from '../servers/spark.ts'

const spark = await sharedSpark()
const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const env = { ...process.env, SLUICE_HOME: newFolder() }
const sluice = async (...args) =>
  (await promisify(execFile)(process.execPath, [BIN, ...args], { env })).stdout
const SALES = fileOf('city,sold\nOslo,2\nRome,5\nOslo,9007199254740993\n', 'sales.csv')

beforeAll(() => sluice('cluster', 'add', 'lab', spark.cluster.url, '--storage', spark.cluster.storage))
afterAll(spark.stop)

test.each([
  ['profile', SALES, '--json'],
  ['sql', 'SELECT city, sum(sold) AS sold FROM sales GROUP BY city ORDER BY city', SALES, '--format', 'csv'],
  ['report', 'wikipedia', fileOf(wikiXml([1, 2]), 'wiki.xml'), '--json'],
])('%s prints the same from the cluster', async (...command) => {
  const tasks = async () => (await spark.tasksByWorker()).reduce((a, b) => a + b)
  const before = await tasks()
  expect(await sluice(...command, '--cluster', 'lab')).toBe(await sluice(...command))
  expect(await tasks()).toBeGreaterThan(before)
})
