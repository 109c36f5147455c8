import { constants, existsSync } from 'node:fs'
import { access } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { CollectSettings, CollectSource } from '../../contract/feeds/collect.ts'
import type { Sink } from '../../contract/feeds/sink.ts'
import type { FeedContext } from '../feeds/kind.ts'
import { byteSize, counted } from '../text/words.ts'
import { freeBytes } from '../workspace/disk.ts'
import { checkPort, placeOf } from './sources/listen.ts'
import { generationAt } from './sources/rotations.ts'
import { spoolFiles } from './sources/spool.ts'

async function checkSource(source: CollectSource, home: string): Promise<string> {
  if (source.from === 'folder') {
    const files = await spoolFiles(source, home)
    const bytes = files.reduce((sum, { size }) => sum + size, 0)
    return `The folder has ${counted(files.length, 'matching file')}, ${byteSize(bytes)} in all.`
  }
  if (source.from !== 'log') return checkPort(source).then(() => `Sluice can listen on ${placeOf(source)}.`)
  const log = generationAt(source.path)
  await access(log ? source.path : dirname(source.path), constants.R_OK)
  return log
    ? `The log can be read, and holds ${byteSize(log.size)}.`
    : 'The log is not there yet, but its folder is.'
}

async function checkSink(sink: Sink, { secrets, signal }: FeedContext): Promise<string[]> {
  if (sink.to === 'dataset') return []
  if (sink.to === 'folder') {
    let nearest = sink.path
    while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest)
    await access(nearest, constants.W_OK)
    return [`The output folder can be ${nearest === sink.path ? 'written to' : 'made'}.`]
  }
  if (sink.to === 's3')
    return [await (await import('../s3/objects.ts')).testBucket(sink.bucket, secrets, signal)]
  await using target = await (
    await import('../databases/load/target.ts')
  ).openTarget(sink.server, sink.table, secrets)
  const exists = Boolean(await target.describe())
  await target.check(exists ? 'append' : 'create')
  return [
    exists
      ? `Rows can be added to ${sink.table.name}.`
      : `The first batch will make the table ${sink.table.name}.`,
  ]
}

export async function checkCollector(
  { source, sink, capacityMegabytes }: CollectSettings,
  context: FeedContext,
): Promise<string[]> {
  return [
    await checkSource(source, context.home),
    ...(await checkSink(sink, context)),
    `The channel may take ${byteSize(capacityMegabytes * 1e6)}, and the workspace’s drive has ${byteSize(freeBytes(context.home))} free.`,
  ]
}
