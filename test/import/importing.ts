import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { importKind } from '../../src/engine/databases/import/kind.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { newFolder } from '../engine/helpers.ts'
import { python } from '../python.ts'

export function startSqlite() {
  const path = join(newFolder(), 'source.db')
  const database = new Sqlite(path).exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF')
  const query = async (sql) => void database.exec(sql)
  return { server: { url: `sqlite:${path}` }, secrets: {}, query, stop: () => database.close() }
}

/** A feed into a folder of its own. `run` takes changes to its settings. */
export function feedOf({ server, secrets }, given, format = { format: 'parquet', codec: 'zstd' }) {
  const path = newFolder()
  const settings = { kind: 'import', server, sink: { to: 'folder', path, ...format }, ...given }
  const signal = new AbortController().signal
  const context = {
    secrets,
    signal,
    scratch: newFolder(),
    stateFolder: path,
    meter: new Meter(),
    report() {},
  }
  return {
    path,
    run: (change = {}) => importKind.run(importKind.schema.parse({ ...settings, ...change }), context),
    preview: () => importKind.preview(settings, context),
  }
}

/** By pyarrow, which is given the folder: each column's type, and its values as text, in the order of `id`. */
export const readBack = (folder) =>
  python(
    `import pyarrow as pa, pyarrow.parquet as pq, glob
schemas = [pq.read_schema(part) for part in glob.glob(sys.argv[1] + '/*')]
assert all(schema == schemas[0] for schema in schemas), 'the parts differ'
table = pq.read_table(sys.argv[1]).sort_by('id')
def texts(column):
    if pa.types.is_temporal(column.type): column = column.cast(pa.string())
    return [None if v is None else v.hex() if isinstance(v, bytes) else str(v) for v in column.to_pylist()]
print(json.dumps({f.name: [str(f.type), *texts(table[f.name])] for f in table.schema}))`,
    folder,
  )

export const idsIn = (folder) => readBack(folder).id.slice(1).map(Number)
