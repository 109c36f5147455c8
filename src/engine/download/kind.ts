import * as z from 'zod'
import { toFailure } from '../../contract/errors.ts'
import {
  DOWNLOAD_LIMITS,
  type DownloadSettings,
  type ListSource,
  type WikimediaSource,
} from '../../contract/feeds/download.ts'
import { listedFiles, listedLines } from '../../contract/feeds/download-list.ts'
import { shownUrl, webUrl } from '../../contract/feeds/download-names.ts'
import type { FeedKind } from '../feeds/kind.ts'
import { count, exactly, type Fields, flag, path, text, texts } from '../recipes/checks.ts'
import { counted } from '../text/words.ts'

const HOST = /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d{1,5})?$/i

/** Turns what `read` throws into an issue, so that a bad URL is refused before it is saved. */
const readable =
  <Value>(read: (value: Value) => unknown) =>
  (value: Value, context: z.RefinementCtx): void => {
    try {
      read(value)
    } catch (error) {
      const { message, advice = '' } = toFailure(error)
      context.addIssue(`cannot be used. ${message} ${advice}`.replace(/\.\s*$/, ''))
    }
  }

const list = {
  from: z.literal('list'),
  urls: texts
    .refine((lines) => listedLines(lines).length > 0, 'must hold a URL')
    .superRefine(readable(listedFiles)),
} satisfies Fields<ListSource>

const wikimedia = {
  from: z.literal('wikimedia'),
  url: text.superRefine(readable(webUrl)),
  jobs: texts.min(1, 'must name at least one job'),
  only: text.optional(),
} satisfies Fields<WikimediaSource>

const schema = exactly<DownloadSettings>({
  kind: z.literal('download'),
  source: z.discriminatedUnion('from', [z.strictObject(list), z.strictObject(wikimedia)]),
  folder: path,
  atOnce: z.int().min(1).max(DOWNLOAD_LIMITS.atOnce).optional(),
  skipMissing: flag,
  keepFreeGB: z.number().min(0).optional(),
  allowedHosts: z
    .array(text.regex(HOST, 'must be a host, such as files.example.org or *.example.org'))
    .optional(),
  caFile: path.optional(),
  retries: count.max(DOWNLOAD_LIMITS.retries).optional(),
  stallSeconds: z.number().min(1).max(DOWNLOAD_LIMITS.stallSeconds).optional(),
})

/** Every host is listed, so that none hides in a long list. */
function sourceWords(source: DownloadSettings['source']): string[] {
  try {
    if (source.from === 'wikimedia') return [`${shownUrl(webUrl(source.url))} (${source.jobs.join(', ')})`]
    const byHost = Map.groupBy(listedFiles(source.urls), ({ url }) => url.origin)
    return [...byHost].map(([origin, files]) =>
      files.length === 1 ? shownUrl(files[0].url) : `${counted(files.length, 'file')} at ${origin}`,
    )
  } catch {
    // The settings are unfinished, and the schema says how.
    return []
  }
}

export const downloadKind: FeedKind<DownloadSettings> = {
  schema,
  reach: ({ source, allowedHosts = [], folder }) => ({
    reads: [...sourceWords(source), ...allowedHosts.map((host) => `${host}, if led there`)],
    writes: [`${folder}, as a store`],
    secrets: [],
  }),
  withPaths: (settings, change) => ({
    ...settings,
    folder: change(settings.folder),
    ...(settings.caFile && { caFile: change(settings.caFile) }),
  }),
  test: async (settings, { signal }) => (await import('./trials.ts')).testDownload(settings, signal),
  preview: async (settings, { signal }) => (await import('./trials.ts')).previewDownload(settings, signal),
  run: async (settings, context) => (await import('./run.ts')).runDownload(settings, context),
}
