import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { requireSystemPackages } from '../../scripts/system-packages.ts'
import { output, PASSWORD, place, type Query, serve, type TestServer, USER } from './serve.ts'

// Each has the user `test`, who may do anything and needs a password.

const DEBIAN_POSTGRES = '/usr/lib/postgresql'

export function postgresProgram(name: string): string {
  requireSystemPackages(['pg_lsclusters'])
  return readdirSync(DEBIAN_POSTGRES)
    .map((version) => join(DEBIAN_POSTGRES, version, 'bin', name))
    .findLast(existsSync)!
}

/** `query` parts a row's values with `|`. */
export async function startPostgres({ tls = false } = {}): Promise<TestServer> {
  const [initdb, postgres, psql] = ['initdb', 'postgres', 'psql'].map(postgresProgram)
  const at = await place(tls)
  writeFileSync(join(at.folder, 'password'), PASSWORD)
  const setUp = '-D data -U test -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync'
  execFileSync(initdb, setUp.split(' '), { ...USER, cwd: at.folder })
  const settings = [
    ...['listen_addresses=127.0.0.1', `port=${at.port}`, 'unix_socket_directories='],
    ...['fsync=off', 'timezone=UTC'],
    ...(tls ? ['ssl=on', 'ssl_cert_file=../server.crt', 'ssl_key_file=../server.key'] : []),
  ]
  const url = `postgresql://test@127.0.0.1:${at.port}/postgres`
  const query: Query = (sql, input) =>
    output([psql, '-XAtq', url, '--command', sql], input, { PGPASSWORD: PASSWORD })
  const command = [postgres, '-D', 'data', ...settings.flatMap((setting) => ['-c', setting])]
  return serve(at, command, url, query, 'SIGQUIT')
}

/** `query` parts a row's values with tabs, and takes no input. */
export async function startMariaDb({ tls = false } = {}): Promise<TestServer> {
  requireSystemPackages(['mariadbd'])
  const at = await place(tls)
  const common = [
    ...['--no-defaults', `--datadir=${at.folder}/data`, `--tmpdir=${at.folder}`, '--skip-name-resolve'],
    ...['--innodb-log-file-size=16M', '--innodb-flush-log-at-trx-commit=0', '--debug-no-sync'],
  ]
  execFileSync('mariadb-install-db', [...common, '--skip-test-db'], {
    ...USER,
    cwd: at.folder,
    stdio: 'pipe',
  })
  writeFileSync(
    join(at.folder, 'start.sql'),
    `SET NAMES utf8mb4;\nCREATE DATABASE test;\nGRANT ALL ON *.* TO test@'127.0.0.1' IDENTIFIED BY '${PASSWORD}' WITH GRANT OPTION;\n`,
  )
  const command = [
    ...['/usr/sbin/mariadbd', ...common, '--bind-address=127.0.0.1', `--port=${at.port}`],
    ...[
      `--socket=${at.folder}/socket`,
      `--init-file=${at.folder}/start.sql`,
      '--character-set-server=utf8mb4',
    ],
    ...(tls ? [`--ssl-cert=${at.folder}/server.crt`, `--ssl-key=${at.folder}/server.key`] : []),
  ]
  const client = `mariadb --no-defaults -h 127.0.0.1 -P ${at.port} -u test --default-character-set=utf8mb4 -BN test`
  const query: Query = (sql) => output(client.split(' '), sql, { MYSQL_PWD: PASSWORD })
  return serve(at, command, `mysql://test@127.0.0.1:${at.port}/test`, query)
}

/** `query` takes one statement, and parts a row's values with tabs. */
export async function startClickHouse(): Promise<TestServer> {
  requireSystemPackages(['clickhouse-server'])
  const at = await place()
  const rights = `<password>${PASSWORD}</password><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota>`
  writeFileSync(
    join(at.folder, 'config.xml'),
    `<yandex>
      <listen_host>127.0.0.1</listen_host><http_port>${at.port}</http_port><path>${at.folder}/</path>
      <logger><level>error</level></logger><mark_cache_size>5368709120</mark_cache_size><timezone>UTC</timezone>
      <profiles><default><allow_experimental_low_cardinality_type>1</allow_experimental_low_cardinality_type></default></profiles>
      <users><default>${rights}</default><test>${rights}</test></users>
      <quotas><default/></quotas>
    </yandex>`,
  )
  const headers = { Authorization: `Basic ${Buffer.from(`test:${PASSWORD}`).toString('base64')}` }
  const query: Query = async (sql, input = '') => {
    const body = Buffer.concat([Buffer.from(`${sql}\n`), Buffer.from(input)])
    const answer = await fetch(`http://127.0.0.1:${at.port}/`, { method: 'POST', headers, body })
    if (!answer.ok) throw new Error(await answer.text())
    return answer.text()
  }
  const command = ['/usr/sbin/clickhouse-server', '--config-file=config.xml']
  return serve(at, command, `clickhouse://test@127.0.0.1:${at.port}/default`, query)
}
