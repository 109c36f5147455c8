import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { vi } from 'vitest'
import { requireSystemPackages } from '../../scripts/system-packages.ts'

// Real servers, each on a free port of the loopback interface and in a folder of its own.

const DEBIAN_POSTGRES = '/usr/lib/postgresql'
/** Neither runs as root. */
const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

async function place() {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-server-'))
  if (USER.uid) chownSync(folder, USER.uid, USER.gid)
  return { folder, port: await freePort() }
}

async function serve(folder, [program, ...args], query) {
  const server = spawn(program, args, { ...USER, cwd: folder, stdio: 'ignore' })
  const closed = once(server, 'close')
  async function stop() {
    server.kill('SIGINT')
    await closed
    rmSync(folder, { recursive: true, force: true })
  }
  await vi
    .waitFor(() => query('SELECT 1'), { timeout: 60_000, interval: 200 })
    .catch(async (error) => {
      await stop()
      throw error
    })
  return { query, stop }
}

export async function startPostgres() {
  requireSystemPackages(['pg_lsclusters'])
  const bin = readdirSync(DEBIAN_POSTGRES)
    .map((version) => join(DEBIAN_POSTGRES, version, 'bin'))
    .findLast((path) => existsSync(join(path, 'initdb')))
  const { folder, port } = await place()
  const setUp = [
    '--pgdata',
    'data',
    '--username',
    'test',
    '--auth',
    'trust',
    '--encoding',
    'UTF8',
    '--no-locale',
    '--no-sync',
  ]
  execFileSync(join(bin, 'initdb'), setUp, { ...USER, cwd: folder })
  const settings = [
    'listen_addresses=127.0.0.1',
    `port=${port}`,
    'unix_socket_directories=',
    'fsync=off',
    'timezone=UTC',
  ]
  const query = async (sql, input?) =>
    execFileSync(
      join(bin, 'psql'),
      ['-XAtq', `postgresql://test@127.0.0.1:${port}/postgres`, '--command', sql],
      {
        input,
        encoding: 'utf8',
        stdio: 'pipe',
      },
    )
  return serve(
    folder,
    [join(bin, 'postgres'), '-D', 'data', ...settings.flatMap((setting) => ['-c', setting])],
    query,
  )
}

export async function startClickHouse() {
  // Debian has it where only root's PATH looks.
  vi.stubEnv('PATH', `${process.env.PATH}:/usr/sbin`)
  requireSystemPackages(['clickhouse-server'])
  const { folder, port } = await place()
  writeFileSync(
    join(folder, 'config.xml'),
    `<yandex>
      <listen_host>127.0.0.1</listen_host><http_port>${port}</http_port><path>${folder}/</path>
      <logger><level>error</level></logger><mark_cache_size>5368709120</mark_cache_size><timezone>UTC</timezone>
      <profiles><default><allow_experimental_low_cardinality_type>1</allow_experimental_low_cardinality_type></default></profiles>
      <users><default><password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota></default></users>
      <quotas><default/></quotas>
    </yandex>`,
  )
  async function query(sql, input = '') {
    const answer = await fetch(`http://127.0.0.1:${port}/`, { method: 'POST', body: `${sql}\n${input}` })
    if (!answer.ok) throw new Error(await answer.text())
    return answer.text()
  }
  return serve(folder, ['clickhouse-server', '--config-file=config.xml'], query)
}
