import { isIP } from 'node:net'
import * as z from 'zod'
import { toFailure } from '../../contract/errors.ts'
import {
  type CollectSettings,
  LISTENING,
  newCollectSettings,
  SPOOLING,
  whyUnsuited,
} from '../../contract/feeds/collect.ts'
import { compileGlob } from '../catalog/glob.ts'
import { sinkSchema } from '../feeds/sink.ts'
import { exactly, path, text } from '../recipes/checks.ts'
import { isWithin } from '../recipes/paths.ts'
import { TABLE } from '../recipes/step-schemas.ts'

const lines = z.discriminatedUnion('as', [
  z.strictObject({ as: z.enum(['text', 'json']) }),
  z.strictObject({
    as: z.literal('delimited'),
    delimiter: text.regex(/^[\t !#-~]$/, 'must be one ASCII character, and no quote'),
    names: z
      .array(text.regex(/^[^\r\n]+$/, 'must be a name'))
      .min(1)
      .refine(
        (names) => new Set(names.map((name) => name.toLowerCase())).size === names.length,
        'must differ from each other',
      ),
  }),
])

const pattern = text.superRefine((glob, context) => {
  try {
    compileGlob(glob)
  } catch (error) {
    context.addIssue(`must be a glob. ${toFailure(error).message.replace(/\.$/, '')}`)
  }
})

const listening = {
  host: text
    .refine((host) => isIP(host) > 0, 'must be an IP address, such as 127.0.0.1')
    .default(LISTENING.host),
  port: z.int().min(1).max(65_535),
  maxEventKilobytes: z.int().min(1).max(8000).default(LISTENING.maxEventKilobytes),
  maxEventsPerSecond: z.int().min(1).default(LISTENING.maxEventsPerSecond),
  maxConnections: z.int().min(1).max(1000).default(LISTENING.maxConnections),
}

const source = z.discriminatedUnion('from', [
  z.strictObject({
    from: z.literal('folder'),
    path,
    pattern: pattern.default(SPOOLING.pattern),
    settleSeconds: z.number().min(0).max(86_400).default(SPOOLING.settleSeconds),
    whenChanged: z.enum(['set-aside', 'take-again']).default(SPOOLING.whenChanged),
  }),
  z.strictObject({ from: z.literal('log'), path, lines }),
  z.strictObject({ from: z.enum(['http', 'tcp']), ...listening, lines }),
  z.strictObject({ from: z.literal('syslog'), ...listening, over: z.enum(['udp', 'tcp', 'both']) }),
])

const usual = newCollectSettings()

export const collectSchema: z.ZodType<CollectSettings> = exactly<CollectSettings>({
  kind: z.literal('collect'),
  source,
  read: TABLE.read,
  steps: TABLE.steps.transform((steps) => steps ?? []),
  capacityMegabytes: z.number().min(0.01).default(usual.capacityMegabytes),
  rollSeconds: z.number().min(0).max(86_400).default(usual.rollSeconds),
  rollMegabytes: z.number().min(0.001).default(usual.rollMegabytes),
  sink: sinkSchema,
}).superRefine(({ source, steps, sink }, context) => {
  const refuse = (path: PropertyKey[], message: string): void =>
    context.addIssue({ code: 'custom', path, message })
  for (const [index, step] of steps.entries()) {
    const why = whyUnsuited(step)
    if (why) refuse(['steps', index], `${why}, so a collector cannot apply it`)
  }
  if (source.from === 'folder' && sink.to === 'folder' && isWithin(source.path, sink.path))
    refuse(['sink', 'path'], 'must lie outside the spool folder, which is never written to')
})
