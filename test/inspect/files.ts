import { join } from 'node:path'
import { python } from '../python.ts'

/** 4,000 synthetic orders in the order of their ids and days, a hundred to a day, written by other people's writers. */
export function writeFeed(folder, format, name = `feed.${format}`) {
  const path = join(folder, name)
  python(
    `import datetime, decimal, fastavro, pyarrow as pa, pyarrow.orc as orc, pyarrow.parquet as pq
path, format = sys.argv[1:]
ids = range(4000)
table = pa.table({
    'id': ids,
    'day': [datetime.date(2024, 1, 1) + datetime.timedelta(id // 100) for id in ids],
    'city': [['Oslo', 'Lima', 'Zürich', None][id % 4] for id in ids],
    'price': pa.array([decimal.Decimal(id) / 100 for id in ids], pa.decimal128(12, 2)),
    'score': [id / 7 for id in ids],
    'buyer': [{'name': f'buyer {id * 7919 % 1000}', 'tags': ['new', 'web'][:id % 3]} for id in ids],
}, metadata={'origin': 'synthetic'})
if format == 'parquet': pq.write_table(table, path, row_group_size=100, compression='zstd', write_page_index=True)
if format == 'orc': orc.write_table(table, path, stripe_size=1, batch_size=1000)
if format == 'arrow':
    with pa.ipc.new_file(path, table.schema) as out: out.write_table(table, 1000)
if format == 'avro':
    fields = [{'name': 'id', 'type': 'long', 'default': 2**63 - 1}, {'name': 'city', 'type': ['null', 'string'], 'aliases': ['town']}]
    with open(path, 'wb') as out:
        fastavro.writer(out, {'type': 'record', 'name': 'Order', 'fields': fields}, table.to_pylist(), 'deflate', 4000)`,
    path,
    format,
  )
  return path
}
