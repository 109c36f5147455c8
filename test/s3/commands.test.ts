import { execFile } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { newFolder } from '../engine/helpers.ts'
import { ACCESS_KEY_ID, SECRET_ACCESS_KEY, startSeaweedFs } from '../servers/seaweedfs.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
vi.setConfig({ testTimeout: 120_000 })
let s3
beforeAll(async () => void (s3 = await startSeaweedFs()), 600_000)
afterAll(() => s3?.stop())

function commandLine(variables = {}) {
  const cwd = newFolder()
  writeFileSync(
    join(cwd, 'aws'),
    `[work]\naws_access_key_id=${ACCESS_KEY_ID}\naws_secret_access_key=${SECRET_ACCESS_KEY}\n`,
  )
  const env = {
    ...process.env,
    ...variables,
    SLUICE_HOME: join(cwd, 'home'),
    AWS_SHARED_CREDENTIALS_FILE: 'aws',
    AWS_CONFIG_FILE: 'none',
  }
  const run = (line) =>
    new Promise((resolve) =>
      execFile(process.execPath, [BIN, ...line.split(' ')], { cwd, env }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      ),
    )
  async function sluice(line) {
    const { status, stdout, stderr } = await run(line)
    expect(status, stderr).toBe(0)
    return stdout
  }
  return { cwd, run, sluice }
}

test('a store remembers its flags, for commands and recipes', async () => {
  const { cwd, run, sluice } = commandLine()
  for (const day of [1, 3]) await s3.put(s3.keyed('feed'), `sales_2020010${day}.csv`, `n\n${day}\n`)
  await sluice(`catalog rule add s3://keyed/feed/ sales_* sales --endpoint ${s3.endpoint} --profile work`)
  expect(JSON.parse(await sluice('catalog summary s3://keyed/feed --json')).categories).toMatchObject([
    { name: 'sales', files: 2 },
  ])
  await sluice(
    'convert --store s3://keyed/feed --category sales --from 2020-01-03 -o s3://keyed/out/late.csv',
  )
  expect(String(await s3.get(s3.keyed('out'), 'late.csv'))).toBe('n\n3\n')
  const onSource = await run(
    'convert --store s3://keyed/feed --category sales --from 2020-01-03 -o s3://keyed/feed/sales_20200101.csv --force',
  )
  expect(onSource.stderr).toMatch('is the source')

  const recipe = {
    format: 'sluice-recipe',
    version: 1,
    source: { path: 's3://keyed/feed', category: { name: 'sales' } },
    output: { path: 's3://keyed/out/late.csv', format: 'csv' },
  }
  writeFileSync(join(cwd, 'recipe.json'), JSON.stringify(recipe))
  expect((await run('run recipe.json --force')).stderr).toMatch('already exists')
  await sluice('run recipe.json -o s3://keyed/out/late.csv --force')
  expect(String(await s3.get(s3.keyed('out'), 'late.csv'))).toBe('n\n1\n3\n')
  await sluice('catalog publish s3://keyed/feed s3://keyed/out')
  expect(await s3.keys(s3.keyed('out'))).toEqual(['late.csv', 'sluice-catalog.json'])
})

test('one object is an input, and the environment may hold the key', async () => {
  const { cwd, run, sluice } = commandLine(s3.variables)
  await s3.put(s3.open(), 'one.csv', 'n\n5\n')
  await sluice(`convert s3://public/one.csv -o one.jsonl --endpoint ${s3.endpoint} --public`)
  expect(readFileSync(join(cwd, 'one.jsonl'), 'utf8')).toBe('{"n":5}\n')
  expect(
    await sluice(`sql FROM\tt t=s3://public/one.csv --format csv --endpoint ${s3.endpoint} --public`),
  ).toBe('n\n5\n')
  await sluice(`convert one.jsonl --each --format csv -o s3://keyed/each --endpoint ${s3.endpoint}`)
  expect(await s3.keys(s3.keyed('each'))).toEqual(['one.csv'])
  expect((await run(`catalog scan s3://absent --endpoint ${s3.endpoint} --profile work`)).stderr).toMatch(
    'There is no bucket “absent”',
  )
  expect(await run(`catalog scan s3://keyed --endpoint ${s3.endpoint} --public`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Access is denied'),
  })
  expect(JSON.parse(await sluice('catalog list --json'))).toEqual({ stores: [] })
})
