// Usage: node union_by_name.ts FOLDER OUT
import { DuckDBInstance } from '@duckdb/node-api'

const [folder, output] = process.argv.slice(2)
const connection = await (await DuckDBInstance.create()).connect()
// With its default buffer of 30 MB for each file, it runs out of memory.
await connection.run(
  'COPY (FROM read_csv($files, union_by_name = true, buffer_size = 262144)) TO $output (FORMAT parquet, COMPRESSION zstd)',
  {
    files: `${folder}/*.gz`,
    output,
  },
)
