import { SeekableFile } from '../../bytes/seekable.ts'
import { readFooter } from '../../formats/parquet/footer.ts'
import { planParquet } from '../../formats/parquet/read.ts'
import { transcode } from '../../ingest/transcode.ts'
import { typedPool } from '../../threads/typed-pool.ts'

/** DuckDB declares a column required if it happens to lack no value, so its parts would not agree. Gives the rows' number. */
export async function rewritePart(from: string, to: string): Promise<number> {
  using file = new SeekableFile(from, 'The new rows')
  const pool = typedPool(file.size)
  const source = planParquet(readFooter(file), 'us')
  const { rowCount } = await transcode('parquet', file, source, to, pool, () => {}).finally(() =>
    pool.close(),
  )
  return rowCount
}
