import * as z from 'zod'
import {
  type ImportSettings,
  type Incremental,
  MAX_READERS,
  type Split,
} from '../../../contract/feeds/import.ts'
import { tableLabel, type TableName } from '../../../contract/feeds/server.ts'
import type { FeedKind } from '../../feeds/kind.ts'
import { sinkReach, sinkSchema, withSinkPaths } from '../../feeds/sink.ts'
import { count, exactly, text, texts } from '../../recipes/checks.ts'
import { serverSchema, serverSecret, withServerPaths } from '../server.ts'

const filled = text.regex(/\S/, 'cannot be empty')

const schema = exactly<ImportSettings>({
  kind: z.literal('import'),
  server: serverSchema,
  table: exactly<TableName>({ schema: text.optional(), name: filled }).optional(),
  query: filled.optional(),
  columns: texts.min(1, 'must name at least one column').optional(),
  where: text.optional(),
  asText: texts.optional(),
  split: exactly<Split>({
    column: filled,
    readers: count.min(1, 'must be at least 1').max(MAX_READERS, `must be at most ${MAX_READERS}`),
    boundaryQuery: text.optional(),
  }).optional(),
  incremental: exactly<Incremental>({
    mode: z.enum(['append', 'merge']),
    checkColumn: filled,
    key: texts.optional(),
    overlap: count.optional(),
    after: filled.optional(),
  }).optional(),
  sink: sinkSchema.refine(
    ({ to }) => to === 'dataset' || to === 'folder',
    'must be a dataset or a folder',
  ) as z.ZodType<ImportSettings['sink']>,
  startOver: count.optional(),
}).refine(({ table, query }) => !table !== !query, {
  path: ['table'],
  message: 'must be given, or else a query, but not both',
})

export const importKind: FeedKind<ImportSettings> = {
  schema,
  reach({ server, table, query, where, split, sink }) {
    const what = table ? `The table ${tableLabel(table)}` : `The query ${query}`
    const reads = [`${what} in ${server.url}${where ? `, where ${where}` : ''}`]
    if (split?.boundaryQuery) reads.push(`The query ${split.boundaryQuery}`)
    return { reads, writes: sinkReach(sink).writes, secrets: [serverSecret(server) ?? []].flat() }
  },
  withPaths: (settings, change) => ({
    ...settings,
    server: withServerPaths(settings.server, change),
    sink: withSinkPaths(settings.sink, change),
  }),
  test: async (settings, context) => (await import('./look.ts')).testImport(settings, context),
  preview: async (settings, context) => (await import('./look.ts')).previewImport(settings, context),
  run: async (settings, context) => (await import('./run.ts')).runImport(settings, context),
}
