import * as z from 'zod'
import type { Bucket } from '../../contract/feeds/bucket.ts'
import type { FeedReach } from '../../contract/feeds/feed.ts'
import type { TableName } from '../../contract/feeds/server.ts'
import type { Sink } from '../../contract/feeds/sink.ts'
import { choiceLabel, OUTPUT_FORMATS, type OutputCodec } from '../../contract/recipe.ts'
import { serverSchema, serverSecret, withServerPaths } from '../databases/server.ts'
import { exactly, keyOf, path, text } from '../recipes/checks.ts'
import { bucketSchema, bucketSecrets } from '../s3/bucket.ts'

const FORMAT = { format: keyOf(OUTPUT_FORMATS), codec: text as z.ZodType as z.ZodType<OutputCodec> }

export const sinkSchema: z.ZodType<Sink> = z
  .discriminatedUnion('to', [
    z.strictObject({ to: z.literal('dataset') }),
    z.strictObject({ to: z.literal('folder'), path, ...FORMAT }),
    z.strictObject({ to: z.literal('s3'), bucket: bucketSchema, ...FORMAT }),
    z.strictObject({
      to: z.literal('table'),
      server: serverSchema,
      table: exactly<TableName>({ schema: text.optional(), name: text.min(1, 'cannot be empty') }),
    }),
  ])
  .refine(
    (sink) => !('format' in sink) || OUTPUT_FORMATS[sink.format].codecs.some((each) => each === sink.codec),
    { message: 'is not one that this format has', path: ['codec'] },
  )

/** A key on this computer is no secret of the feed's, so nothing else would tell that it is used. */
function keyWords(credentials: Bucket['credentials']): string {
  if (credentials.from === 'profile') return `, with the key of your profile ${credentials.profile}`
  return credentials.from === 'csv' ? `, with the key in ${credentials.path}` : ''
}

export function sinkReach(sink: Sink): Omit<FeedReach, 'reads'> {
  switch (sink.to) {
    case 'dataset':
      return { writes: ['A dataset in the workspace'], secrets: [] }
    case 'folder':
      return { writes: [`${sink.path} (${choiceLabel(sink)})`], secrets: [] }
    case 's3': {
      const { url, endpoint, credentials } = sink.bucket
      const place = endpoint ? `${url} at ${endpoint}` : url
      return {
        writes: [`${place} (${choiceLabel(sink)})${keyWords(credentials)}`],
        secrets: bucketSecrets(sink.bucket),
      }
    }
    case 'table': {
      const name = [sink.table.schema, sink.table.name].filter(Boolean).join('.')
      return {
        writes: [`The table ${name} in ${sink.server.url}`],
        secrets: [serverSecret(sink.server) ?? []].flat(),
      }
    }
  }
}

export function withSinkPaths<Given extends Sink>(sink: Given, change: (path: string) => string): Given {
  if (sink.to === 'folder') return { ...sink, path: change(sink.path) }
  return sink.to === 'table' ? { ...sink, server: withServerPaths(sink.server, change) } : sink
}
