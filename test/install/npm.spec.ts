import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { findElectron } from '../../scripts/electron.ts'
import { ordersCsv } from '../e2e/files.ts'
import { openedBy } from '../e2e/opened-by.ts'
import { expect, ROOT, test } from '../e2e/sluice.ts'

/** A user's shell: the system's own Node, and nothing that `npm run` has added. */
const SHELL = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache))|SLUICE_|NODE$)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  npm_config_prefer_offline: 'true',
  // So that the test downloads no second Electron.
  ELECTRON_OVERRIDE_DIST_PATH: dirname(findElectron()),
}

const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, env: SHELL, encoding: 'utf8', stdio: 'pipe' })

async function installAndUse(sluice, source) {
  const cwd = join(sluice.folder, 'empty')
  mkdirSync(cwd)
  run(cwd, 'npm', 'install', '--prefix', '.', source)
  const installed = readdirSync(join(cwd, 'node_modules/sluice'))
  expect(installed).not.toContain('src')
  expect(installed).not.toContain('test')

  // By the file that npm links, since `npx` would put the package's own Node first on the PATH.
  const command = join(cwd, 'node_modules/.bin/sluice')
  const options = { cwd, env: { ...SHELL, SLUICE_HOME: sluice.home } }
  run(cwd, 'xz', sluice.write('empty/orders.csv', ordersCsv()))
  execFileSync(command, ['convert', 'orders.csv.xz', '-o', 'orders.parquet'], options)
  expect(readFileSync(join(cwd, 'orders.parquet')).toString('latin1', 0, 4)).toBe('PAR1')
  await openedBy([command, 'open', 'orders.parquet'], options, (page) =>
    expect(page.getByRole('status', { name: 'Rows shown' })).toHaveText('1,000 rows'),
  )
}

test.beforeAll(() => console.log(`The system's Node is ${run('/', 'node', '--version')}`))

test('the tarball gives `sluice convert` and `sluice open`', async ({ sluice }) => {
  const [{ filename }] = Object.values(
    JSON.parse(run(ROOT, 'npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', sluice.folder)),
  )
  await installAndUse(sluice, join(sluice.folder, filename))
})

test('a git URL gives them too', async ({ sluice }) => {
  // A repository of the files as they are now, committed or not.
  const repository = join(sluice.folder, 'repository')
  const files = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')
  for (const file of files.filter((file) => file && existsSync(join(ROOT, file))))
    cpSync(join(ROOT, file), join(repository, file))
  run(repository, 'git', 'init')
  run(repository, 'git', 'add', '.')
  run(
    repository,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.invalid',
    'commit',
    '--no-gpg-sign',
    '-qm',
    'Test',
  )
  await installAndUse(sluice, `git+${pathToFileURL(repository)}`)
})
