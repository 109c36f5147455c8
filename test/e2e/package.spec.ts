import { execFileSync } from 'node:child_process'
import { existsSync, globSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { rootCertificates } from 'node:tls'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { DEB, DEBIAN_NAME, NOTICES } from '../../scripts/package/names.ts'
import { requireSystemPackages } from '../../scripts/system-packages.ts'
import { ordersIn } from '../feeds/sources.ts'
import { COMMAND, UNPACKED } from './build.ts'
import { ordersCsv } from './files.ts'
import { openedBy } from './opened-by.ts'
import { expect, test } from './sluice.ts'

test.skip(!UNPACKED, '"npm run test:package" runs these.')
test.beforeAll(() => requireSystemPackages(['readelf', 'desktop-file-validate', 'update-mime-database']))

const packaged = (...path) => join(UNPACKED, 'Sluice app', ...path)
const run = (program, args, options) =>
  execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity, ...options })
const binaries = () => [
  'sluice-window',
  'chrome-sandbox',
  'chrome_crashpad_handler',
  'resources/app/node_modules/node/bin/node',
  ...globSync('**/*.{node,so,so.1}', { cwd: packaged() }),
]

test('the window as shipped opens a file, sandboxed and with no inspector', async ({ sluice }) => {
  const open = [...COMMAND, 'open', '--inspect=0', sluice.write('orders.csv', ordersCsv())]
  await openedBy(
    open,
    { cwd: sluice.folder, env: { ...process.env, SLUICE_HOME: sluice.home } },
    async (page, browser, printed) => {
      await expect(page.getByRole('status', { name: 'Rows shown' })).toHaveText('1,000 rows')
      expect(printed).not.toContain('Debugger listening')

      const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo')
      const status = (kind) =>
        readFileSync(`/proc/${processInfo.find(({ type }) => type === kind).id}/status`, 'utf8')
      const count = (kind, field) =>
        new RegExp(`^${field}:(.*)`, 'm').exec(status(kind))[1].trim().split(/\s+/)
      expect(count('browser', 'Uid')).not.toContain('0')
      // The tests may be in a sandbox themselves, so the page has to be deeper in than the window.
      expect(count('renderer', 'NSpid').length).toBeGreaterThan(count('browser', 'NSpid').length)
      expect(Number(count('renderer', 'Seccomp_filters'))).toBeGreaterThan(
        Number(count('browser', 'Seccomp_filters')),
      )
    },
  )
  const fuses = await getCurrentFuseWire(packaged('sluice-window'))
  for (const name of ['RunAsNode', 'EnableNodeCliInspectArguments'])
    expect(String.fromCharCode(fuses[FuseV1Options[name]]), name).toBe('0')
})

test('the command needs no Node on the PATH, through a link too, and has every native module', ({
  sluice,
}) => {
  const bin = join(sluice.folder, 'bin')
  mkdirSync(bin)
  symlinkSync(packaged('sluice'), join(bin, 'sluice'))
  symlinkSync(run('sh', ['-c', 'command -v readlink']).trim(), join(bin, 'readlink'))
  const command = (...args) =>
    run('sluice', args, { cwd: sluice.folder, env: { PATH: bin, SLUICE_HOME: sluice.home } })

  run('xz', [sluice.write('in.csv', 'n,word\n1,one\n2,two\n')])
  command('convert', 'in.csv.xz', '-o', 'a.avro', '--codec', 'snappy')
  command('convert', 'a.avro', '-o', 'b.orc')
  command('convert', 'b.orc', '-o', 'c.arrow', '--codec', 'lz4')
  command('convert', 'c.arrow', '-o', 'd.xlsx')
  expect(command('sql', 'SELECT sum(n) AS n, max(word) AS word FROM t', 't=d.xlsx', '--format', 'csv')).toBe(
    'n,word\n3,two\n',
  )
})

test("a feed's line for cron names the package, and runs in cron's bare shell", async ({ sluice }) => {
  const feed = { name: 'Orders', schedule: '30 4 * * *', settings: ordersIn(sluice.folder).settings }
  await sluice.start(sluice.write('feed.json', JSON.stringify({ format: 'sluice-recipe', version: 1, feed })))
  await sluice.button('Add to feeds').click()
  await sluice.button('Show the settings').click()
  await sluice.section('Schedule').click()
  await sluice.button('Copy').click()
  await expect.poll(() => sluice.clipboard()).toContain(`30 4 * * * '${packaged('resources/app')}`)
  const line = (await sluice.clipboard()).slice(feed.schedule.length)
  const { uid, gid } = statSync(sluice.home)
  run('/bin/sh', ['-c', line], { uid, gid, cwd: '/', env: { PATH: '/nowhere' } })
  const [part] = globSync(join(sluice.home, 'feeds/*/data/**/*.parquet'))
  const { stdout } = await sluice.command([
    'sql',
    'SELECT count(*) AS n FROM t',
    `t=${part}`,
    '--format',
    'csv',
  ])
  expect(stdout).toBe('n\n3\n')
})

test('the window trusts the authority that NODE_EXTRA_CA_CERTS names', async ({ sluice }) => {
  const before = process.env
  process.env = { ...before, NODE_EXTRA_CA_CERTS: sluice.write('authority.pem', rootCertificates[0]) }
  await sluice.start().finally(() => (process.env = before))
  const extra = () => process.getBuiltinModule('node:tls').getCACertificates('extra').length
  expect(await sluice.app.evaluate(extra)).toBe(1)
})

test('every library that the app depends on loads from the package', () => {
  const app = packaged('resources/app')
  const names = Object.keys(JSON.parse(readFileSync(join(app, 'package.json'))).dependencies).filter(
    (name) => name !== 'node',
  )
  const script = `for (const name of process.argv.slice(1)) await import(name); console.log(String(process.argv.length - 1))`
  const loaded = run(
    join(app, 'node_modules/node/bin/node'),
    ['--input-type=module', '-e', script, ...names],
    { cwd: app },
  )
  expect(Number(loaded)).toBeGreaterThan(20)
})

test('it holds no sources and nothing for other platforms, and looks for libraries only in itself', () => {
  const files = readdirSync(packaged(), { recursive: true })
  const unwanted =
    /\.(map|[cm]?ts|vue|cpp|h|asar|dll|exe|dylib|bare)$|(darwin|win32|musl).*\.node$|pgadmin|node_modules.electron\b/i
  expect(files.filter((file) => unwanted.test(file))).toEqual([])
  for (const binary of binaries()) {
    const headers = run('readelf', ['--file-header', '--dynamic', packaged(binary)])
    expect(headers, binary).toMatch(process.arch === 'x64' ? /Machine:.*X86-64/ : /Machine:.*AArch64/)
    expect(headers, binary).not.toMatch(/Library r(un)?path: \[(?!\$ORIGIN\/?\])/)
  }
})

test('the notices cover every library, bundled or not, the font and the runtimes', () => {
  const notices = readFileSync(packaged(NOTICES), 'utf8')
  const manifests = globSync('**/node_modules/{[^@]*,@*/*}/package.json', { cwd: packaged() })
  expect(manifests.length).toBeGreaterThan(50)
  for (const manifest of manifests) {
    const { name, version } = JSON.parse(readFileSync(packaged(manifest)))
    expect(notices.includes(`\n${name === 'node' ? 'Node.js' : name} ${version} (`), name).toBe(true)
  }
  const texts = [
    '\nElectron ',
    '\n@vue/runtime-dom ',
    'Apache ECharts\nCopyright',
    'SIL OPEN FONT LICENSE',
    'Stichting DuckDB Foundation',
    'V8, located at deps/v8',
  ]
  expect(texts.filter((text) => !notices.includes(text))).toEqual([])
  expect(notices.includes('\nvitest ')).toBe(false)
  expect(existsSync(packaged('LICENSES.chromium.html'))).toBe(true)
})

test('the .deb installs, names all that it links to, and leaves nothing when removed', ({ sluice }) => {
  // A root of its own, so that the system stays as it is.
  const root = join(sluice.folder, 'root')
  mkdirSync(join(root, 'var/lib/dpkg'), { recursive: true })
  const env = { PATH: '/usr/bin:/usr/sbin:/bin:/sbin' }
  const dpkg = (...args) =>
    run('dpkg', [`--root=${root}`, '--log=/dev/null', '--force-depends,not-root,unsafe-io', ...args], { env })
  dpkg('--install', DEB)

  expect(run(join(root, 'usr/bin/sluice'), ['--help'])).toContain('convert')
  expect(run('dpkg-deb', ['--field', DEB, 'Conflicts'])).toBe('sluice\n')
  expect(statSync(join(root, 'usr/lib/sluice/chrome-sandbox')).mode & 0o7777).toBe(0o4755)
  const entry = join(root, 'usr/share/applications/sluice.desktop')
  expect(run('desktop-file-validate', [entry])).toBe('')
  expect(existsSync(join(root, /^Exec=(\S+) %F$/m.exec(readFileSync(entry, 'utf8'))[1]))).toBe(true)
  const types = join(sluice.folder, 'mime')
  run('cp', ['-r', join(root, 'usr/share/mime'), types])
  run('update-mime-database', ['-n', types])
  expect(readFileSync(join(types, 'globs2'), 'utf8')).toContain('application/vnd.apache.parquet:*.parquet')

  const depends = run('dpkg-deb', ['--field', DEB, 'Depends']).split(/[\s,|]+/)
  const own = new Set(binaries().map((binary) => binary.split('/').pop()))
  const needed = binaries().flatMap((binary) =>
    Array.from(run('readelf', ['-d', packaged(binary)]).matchAll(/NEEDED.*\[(.*)\]/g), ([, name]) => name),
  )
  const patterns = [...new Set(needed).difference(own)].map(
    (name) => `*/${run('uname', ['-m']).trim()}-linux-gnu/${name}`,
  )
  const providers = run('dpkg-query', ['--search', ...patterns]).match(/^[\w.+-]+(?=:)/gm)
  expect(providers.filter((name) => !depends.includes(name.replace(/t64$/, '')))).toEqual([])

  const glibc = binaries().flatMap((binary) =>
    run('readelf', ['-V', packaged(binary)]).match(/(?<=GLIBC_2\.)\d+/g),
  )
  expect(Math.max(...glibc)).toBeLessThanOrEqual(Number(/libc6 \(>= 2\.(\d+)/.exec(depends.join(' '))[1]))

  dpkg('--purge', DEBIAN_NAME)
  expect(readdirSync(root)).toEqual(['var'])
})
