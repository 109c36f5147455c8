import * as z from 'zod'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import { type DeliverSettings, IF_EXISTS } from '../../../contract/feeds/deliver.ts'
import { readAddress, serverSecret, tableLabel, type TableName } from '../../../contract/feeds/server.ts'
import { sourceWords } from '../../../contract/recipe-words.ts'
import type { TableRef } from '../../../contract/steps.ts'
import type { FeedKind } from '../../feeds/kind.ts'
import { exactly, flag, keyOf, text, texts } from '../../recipes/checks.ts'
import { moved } from '../../recipes/paths.ts'
import { TABLE } from '../../recipes/step-schemas.ts'
import { secretsUnder, tablesUnder } from '../../recipes/tables.ts'
import { bucketSecretsUnder } from '../../s3/recipe-secrets.ts'
import { serverSchema, withServerPaths } from '../server.ts'

const EFFECTS = {
  refuse: 'a new one',
  replace: 'replacing one that is there',
  append: 'adding to one that is there',
}

const schema = exactly<DeliverSettings>({
  kind: z.literal('deliver'),
  from: exactly<TableRef>(TABLE),
  server: serverSchema,
  table: exactly<TableName>({ schema: text.optional(), name: text.min(1, 'cannot be empty') }),
  ifExists: keyOf(IF_EXISTS).default('refuse'),
  sortKey: texts.optional(),
  narrow: flag,
}).refine(
  ({ sortKey, server }) =>
    !sortKey?.length || (readAddress(server) as { kind?: string }).kind === 'clickhouse',
  {
    message: 'is only for ClickHouse',
    path: ['sortKey'],
  },
)

export const deliverKind: FeedKind<DeliverSettings> = {
  schema,
  reach: ({ from, server, table, ifExists }, workspace) => ({
    reads: [...new Set(tablesUnder(from).map(({ source }) => sourceWords(source)))],
    writes: [`The table ${tableLabel(table)} in ${server.url} (${EFFECTS[ifExists]})`],
    secrets: [
      serverSecret(server) ?? [],
      secretsUnder(from),
      workspace ? bucketSecretsUnder(workspace, from) : [],
    ].flat(),
  }),
  withPaths: (settings, change) => ({
    ...settings,
    from: moved(settings.from, (path) => (isBucketUrl(path) ? path : change(path))),
    server: withServerPaths(settings.server, change),
  }),
  test: async (settings, context) => (await import('./deliver.ts')).testDelivery(settings, context),
  preview: async (settings, context) => (await import('./deliver.ts')).previewDelivery(settings, context),
  tidy: async (settings, context) => (await import('./deliver.ts')).tidyDelivery(settings, context),
  run: async (settings, context) => (await import('./deliver.ts')).deliver(settings, context),
}
