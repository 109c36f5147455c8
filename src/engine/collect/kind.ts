import { type CollectSettings, type CollectSource, tokenNeed } from '../../contract/feeds/collect.ts'
import { withTables } from '../../contract/recipe-file.ts'
import type { FeedKind } from '../feeds/kind.ts'
import { sinkReach, withSinkPaths } from '../feeds/sink.ts'
import { sourceName } from '../ingest/table.ts'
import { moved } from '../recipes/paths.ts'
import { tablesUnder } from '../recipes/tables.ts'
import { collectSchema } from './schema.ts'
import { placeOf } from './sources/listen.ts'

function sourceInWords(source: CollectSource): string {
  if (source.from === 'folder') return `${source.pattern} in ${source.path}`
  return source.from === 'log' ? `${source.path} and its rotations` : `Whatever is sent to ${placeOf(source)}`
}

export const collectKind: FeedKind<CollectSettings> = {
  schema: collectSchema,
  reach({ source, steps, sink }) {
    const { writes, secrets } = sinkReach(sink)
    const joined = tablesUnder({ source: { path: '' }, steps }).slice(1)
    return {
      reads: [sourceInWords(source), ...joined.map((table) => table.source.path || sourceName(table.source))],
      writes,
      secrets: source.from === 'http' ? [tokenNeed(source), ...secrets] : secrets,
    }
  },
  withPaths: ({ source, steps, sink, ...rest }, change) => ({
    ...rest,
    source: 'path' in source ? { ...source, path: change(source.path) } : source,
    steps: withTables(steps, (table) => moved(table, change)),
    sink: withSinkPaths(sink, change),
  }),
  test: async (settings, context) => (await import('./check.ts')).checkCollector(settings, context),
  preview: async (settings, context) => (await import('./preview.ts')).previewCollector(settings, context),
  run: async (settings, context) => (await import('./run.ts')).runCollector(settings, context),
}
