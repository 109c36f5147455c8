import { readHeader } from '../formats/avro/container.ts'
import { sourceState } from '../workspace/stored-dataset.ts'
import { hasOverrides, hasSeveralFiles, type Profiled } from './dataset.ts'
import { withUnpacked } from './unpacked.ts'

export const MAX_SCHEMA_BYTES = 16 << 20

/** A default of the type long keeps every digit, as a bigint. */
export function parseAvroJson(text: string): unknown {
  return JSON.parse(text, (_, value: unknown, { source = '' }: { source?: string } = {}) =>
    /^-?\d{16,}$/.test(source) && !Number.isSafeInteger(value) ? BigInt(source) : value,
  )
}

/** The schema of one Avro file, as long as the table is still what that schema says. */
export async function ownAvroSchema({ dataset, scratch }: Profiled): Promise<unknown> {
  const { layout, source, options, columns } = dataset
  const isChanged =
    options.fileColumn ||
    options.fileDateColumn ||
    columns.some(({ name, sourceName }) => name !== sourceName) ||
    Object.keys(options.columns ?? {}).some((name) => hasOverrides(dataset, name))
  if (layout.format !== 'avro' || isChanged) return undefined
  if (options.readerSchema) return parseAvroJson(options.readerSchema)
  if (hasSeveralFiles(source) || (await sourceState(dataset)) !== 'current') return undefined
  return withUnpacked(
    source,
    scratch,
    ({ file }) => parseAvroJson(readHeader(file).schemaText),
    MAX_SCHEMA_BYTES,
  )
}
