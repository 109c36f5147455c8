import { writeFileFacts } from '../../ingest/file-facts.ts'
import { describeInputs } from '../../ingest/store-parquet.ts'
import { rowsOf } from '../../ingest/totals.ts'
import type { Spread, SpreadTable } from './ingest.ts'
import { loadOf, partName, worthWriting } from './shares.ts'

/**
 * The desktop's merge of files that declare their types, with the decoding and the casting done by tasks. Undefined if
 * a column's type depends on its values, which takes all the files together.
 */
export async function spreadTyped({
  run,
  job,
  common,
  files,
  shares,
}: Spread): Promise<SpreadTable | undefined> {
  if (Object.keys(job.options.columns ?? {}).length > 0) return undefined
  const reading = shares.map((share) => ({ ...loadOf(share), input: share.files }))
  const inputs = (await run.tasks('transcode', common, reading, 'Reading')).flat()
  const [merge] = await run.tasks('plan', common, [{ files: files.length, bytes: 0, input: inputs }])
  if (merge.undecided.length > 0) return undefined

  const pieces = shares
    .map((share) => {
      const own = <Item>(items: Item[]): Item[] => items.slice(share.start, share.start + share.files.length)
      const added = merge.added.map(({ column, texts }) => ({ column, texts: own(texts) }))
      return { share, inputs: own(inputs), added, rows: rowsOf(own(merge.facts.files)).kept }
    })
    .filter((piece) => piece.inputs.some(({ path }) => path))
  const written = worthWriting(pieces, ({ rows }) => rows)
  const tasks = written.map(({ share, inputs, added }, number) => ({
    ...loadOf(share),
    input: { inputs, added, part: `${run.table}/${partName(number)}` },
  }))
  const results = await run.tasks('cast', { ...common, columns: merge.columns }, tasks, 'Writing')
  const [{ found, outline }] = results
  await writeFileFacts(job.folder, merge.facts)
  const described = describeInputs({ ...found, rows: rowsOf(merge.facts.files) }, inputs, job.options, merge)
  return {
    table: { ...described, inPlace: null },
    profiles: new Map(),
    parts: results.map((result, number) => ({ name: partName(number), rows: result.found.rows.kept })),
    outline,
  }
}
