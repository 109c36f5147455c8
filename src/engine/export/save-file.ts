import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Api } from '../../contract/api.ts'
import type { SaveTarget } from '../../contract/desktop.ts'
import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import type { Output } from '../../contract/recipe.ts'
import { filesOf } from '../workspace/reading.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { checkDestination, publish, STAGED_OUTPUT, stagingFolder } from './destination.ts'
import { sourceGuard } from './source-guard.ts'

/** Has `write` make the file in a folder beside the target, and then moves it into place. */
export async function saveStaged<Result>(
  workspace: Workspace,
  target: SaveTarget & Pick<Output, 'forSpreadsheets'>,
  write: (path: string, output: Output, staging: string) => Promise<Result>,
): Promise<Result> {
  const output: Output = { ...target, format: 'csv', codec: 'none' }
  // Steps may read any dataset, so every source is guarded. They are listed only if something is in the way.
  await checkDestination({ version: 1, sources: [], read: {}, output }, async (path) => {
    const sources = await Promise.all(workspace.list().map((dataset) => filesOf(workspace, dataset)))
    await sourceGuard(sources.flat())(path)
  })
  return workspace.scratch.within(async (staging) => {
    const result = await write(join(staging, STAGED_OUTPUT), output, staging)
    await publish(staging, output)
    return result
  }, stagingFolder(target))
}

export async function saveFile(
  workspace: Workspace,
  ...[target, content]: Parameters<Api['saveFile']>
): Promise<void> {
  if (isBucketUrl(target.path) && 'text' in content) {
    const { publishText } = await import('../s3/publish.ts')
    return publishText(workspace, target, content.text)
  }
  return saveStaged(workspace, target, (path) =>
    writeFile(path, 'text' in content ? content.text : Buffer.from(content.base64, 'base64')),
  )
}
