import type { Anatomy, ChunkAnatomy } from '../../contract/anatomy.ts'
import type { Paging } from '../../contract/checks.ts'
import type { AnatomySummary, GroupRow, Skipping } from '../../contract/inspect.ts'
import type { Source } from '../../contract/recipe.ts'
import { describe as describeParquet } from '../formats/parquet/anatomy.ts'
import { TYPED_FORMATS } from '../formats/typed-table.ts'
import { shortened } from '../text/words.ts'
import { byteParts } from './byte-parts.ts'
import { type FilteredColumn, skippingOf } from './skipping.ts'
import { columnSummaries } from './summary.ts'
import { withUnpacked } from './unpacked.ts'

const SHOWN_BOUND = 200
const SHOWN_METADATA = 100_000

export interface Inspected {
  anatomy: Anatomy
  packing: string[]
}

/** What the window asks of a file. A footer can list a million chunks, so only the answers leave its thread. */
export interface Inspection {
  summary(): Promise<AnatomySummary>
  groups(columns: number[], paging: Paging): Promise<GroupRow[]>
  skipping(filtered: FilteredColumn[]): Promise<Skipping>
}

/** Blocks while it reads the metadata. `folder` is for the copy of a packed file. */
export function inspectFile(source: Source, folder: string): Promise<Inspected> {
  return withUnpacked(source, folder, async ({ file, format, packing }) => ({
    anatomy: await (format === 'parquet' ? describeParquet(file) : TYPED_FORMATS[format].describe!(file)),
    packing,
  }))
}

export function summaryOf({ anatomy, packing }: Inspected): AnatomySummary {
  const { format, version, writer, codecs, bytes, rows, metadata, schema, groupNoun, groups } = anatomy
  const columns = columnSummaries(anatomy)
  const facts = { format, version, writer, codecs, packing, bytes, rows, metadata, schema, groupNoun }
  return { ...facts, groupCount: groups.length, columns, parts: byteParts(anatomy, columns) }
}

function withShortBounds<Chunk extends Pick<ChunkAnatomy, 'min' | 'max'>>(chunk: Chunk): Chunk {
  const [min, max] = [chunk.min, chunk.max].map((bound) => bound && shortened(bound, SHOWN_BOUND))
  return { ...chunk, min, max }
}

export function inspectionOf(reading: Promise<Inspected>): Inspection {
  // Each question meets the failure.
  reading.catch(() => {})
  return {
    async summary() {
      const summary = summaryOf(await reading)
      return {
        ...summary,
        metadata: summary.metadata.map(([key, value]) => [key, shortened(value, SHOWN_METADATA)]),
        columns: summary.columns.map(withShortBounds),
      }
    },
    groups: async (columns, { offset, limit }) =>
      (await reading).anatomy.groups.slice(offset, offset + limit).map((group, index) => ({
        ...group,
        number: offset + index + 1,
        chunks: columns.flatMap((place) => group.chunks[place] ?? []).map(withShortBounds),
      })),
    skipping: async (filtered) => skippingOf((await reading).anatomy, filtered),
  }
}
