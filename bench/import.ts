import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pythonWith } from '../scripts/python.ts'
import { postgresProgram, startPostgres } from '../test/servers/databases.ts'

// PostgreSQL to Parquet, beside psql's \copy followed by pandas. Usage: node bench/import.ts [ROWS] [ROUNDS]

const [ROWS = 5_000_000, ROUNDS = 3] = process.argv.slice(2).map(Number)

const TABLE = `CREATE TABLE orders AS SELECT n::int8 AS id, abs(hashint4(n) % 200000) AS customer,
    timestamp '2020-01-01' + n * interval '7.000123 seconds' AS placed, date '2020-01-03' + n / 12000 AS due,
    (ARRAY['new', 'paid', 'shipped', 'returned'])[1 + abs(hashint4(n + 1) % 4)] AS status,
    (1 + abs(hashint4(n + 2) % 20))::int2 AS quantity, (abs(hashint4(n + 3) % 100000) / 100.0)::numeric(10, 2) AS price,
    abs(hashint4(n + 4) % 9000) / 8.0::float8 AS weight, n % 9 = 0 AS gift,
    CASE WHEN n % 3 = 0 THEN 'Order ' || md5(n::text) END AS note
  FROM generate_series(1, ${ROWS}) n`

const PANDAS = `import sys, pandas
frame = pandas.read_csv(sys.argv[1], parse_dates=['placed', 'due'], date_format='ISO8601', true_values=['t'], false_values=['f'])
frame.to_parquet(sys.argv[2], compression='zstd')`

const AGREE = `import sys, pyarrow as pa, pyarrow.compute as pc, pyarrow.parquet as pq
ours, theirs = (pq.read_table(path).sort_by('id') for path in sys.argv[1:])
assert ours.column_names == theirs.column_names and len(ours) == ${ROWS}
for name in ours.column_names:
    column = ours[name].cast(pa.string()) if name == 'price' else ours[name]
    assert column.cast(theirs[name].type).equals(theirs[name]), name`

interface Measure {
  seconds: number
  peakBytes: number
}

const python = pythonWith(['pandas', 'pyarrow'])
const folder = mkdtempSync(join(tmpdir(), 'sluice-bench-'))
const [csv, theirs, report] = ['orders.csv', 'pandas.parquet', 'report.json'].map((name) =>
  join(folder, name),
)
const { server, password, query, stop } = await startPostgres()
const env = { ...process.env, SLUICE_HOME: join(folder, 'home'), PGPASSWORD: password }

function measure(...commands: string[][]): Measure {
  const all = commands.map((command): Measure => {
    execFileSync(python, [join(import.meta.dirname, 'measure.py'), report, ...command], {
      env,
      stdio: 'pipe',
    })
    return JSON.parse(readFileSync(report, 'utf8'))
  })
  return {
    seconds: all.reduce((sum, { seconds }) => sum + seconds, 0),
    peakBytes: Math.max(...all.map(({ peakBytes }) => peakBytes)),
  }
}

const sluice = (name: string, ...flags: string[]): string[] => [
  ...[process.execPath, join(import.meta.dirname, '../bin/sluice.js'), 'import'],
  ...[server.url.replace('@', `:${encodeURIComponent(password)}@`), '--table', 'orders'],
  ...['-o', join(folder, name), ...flags],
]

try {
  await query(TABLE)
  await query('ALTER TABLE orders ADD PRIMARY KEY (id)')
  await query('VACUUM ANALYZE orders')
  const jobs = Object.entries({
    '\\copy, then pandas': [
      [postgresProgram('psql'), '-Xq', server.url, '-c', `\\copy orders TO '${csv}' CSV HEADER`],
      [python, '-c', PANDAS, csv, theirs],
    ],
    'sluice import': [sluice('one')],
    'sluice import, 2 readers': [sluice('two', '--split-by', 'id', '--readers', '2')],
  })
  const rounds = Array.from({ length: ROUNDS }, () => jobs.map(([, commands]) => measure(...commands)))
  for (const name of ['one', 'two']) execFileSync(python, ['-c', AGREE, join(folder, name), theirs])
  const medians = jobs.map(
    (_, job) => rounds.map((round) => round[job]).sort((a, b) => a.seconds - b.seconds)[ROUNDS >> 1],
  )
  console.log(`${ROWS.toLocaleString('en')} synthetic orders, median of ${ROUNDS}. The outputs agree.`)
  medians.forEach(({ seconds, peakBytes }, job) => {
    const ratio = (medians[0].seconds / seconds).toFixed(2)
    console.log(
      `${jobs[job][0].padEnd(26)} ${seconds.toFixed(2)} s  ${ratio}x  ${Math.round(peakBytes / 1e6)} MB`,
    )
  })
} finally {
  await stop()
  rmSync(folder, { recursive: true, force: true })
}
