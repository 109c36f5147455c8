import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { SluiceError, toFailure } from '../contract/errors.ts'
import { isBucketUrl } from '../contract/feeds/bucket.ts'
import type { Source } from '../contract/recipe.ts'
import { outputPaths } from '../engine/export/batch-names.ts'
import { sourceName } from '../engine/ingest/table.ts'
import { located, pathIn } from '../engine/s3/locations.ts'
import { counted } from '../engine/text/words.ts'
import { contentsOf } from '../engine/workspace/contents.ts'
import { convertAloud, guardOf, readingOf } from './convert.ts'
import { type ConvertFlags, settingsOf } from './output-options.ts'
import { EXIT, printFailure, say } from './terminal.ts'

/** The files of a folder, or the members of an archive. What cannot be listed fails in its turn, with the reason. */
async function tablesIn(source: Source): Promise<Source[]> {
  const contents = await contentsOf(source.path).catch((error) =>
    toFailure(error).kind === 'limit' ? Promise.reject(error) : null,
  )
  if (!contents || contents.kind === 'table') return [source]
  if (contents.kind === 'folder') return contents.members.map((file) => ({ ...source, ...file.source }))
  return source.member === undefined ? contents.members.map((member) => member.source) : [source]
}

export async function convertEachCommand(inputs: string[], flags: ConvertFlags): Promise<void> {
  const settings = settingsOf(
    flags,
    new SluiceError('usage', '--each needs --format, such as --format parquet.'),
  )
  const folder = located(flags.output)
  if (!isBucketUrl(folder)) mkdirSync(dirname(folder), { recursive: true })
  const { sources: given, read, others } = await readingOf(inputs, flags, dirname(folder))
  const sources: Source[] = []
  for (const source of given) sources.push(...(flags.category ? [source] : await tablesIn(source)))
  if (!isBucketUrl(folder)) mkdirSync(folder, { recursive: true })

  const guard = guardOf([...sources, ...others])
  const failed: string[] = []
  let setAside = 0
  for (const [place, file] of outputPaths(sources, '', settings).entries()) {
    const path = pathIn(folder, file)
    const name = sourceName(sources[place])
    say(`[${place + 1}/${sources.length}] ${name}`)
    const recipe = { sources: [sources[place]], read, output: { ...settings, path, replace: flags.force } }
    try {
      setAside += (
        await convertAloud(recipe, flags, guard, pathIn(isBucketUrl(folder) ? folder : flags.output, file))
      ).rows.setAside
    } catch (error) {
      printFailure(toFailure(error))
      failed.push(name)
    }
  }
  const done = sources.length - failed.length
  say(`Converted ${done.toLocaleString('en-US')} of ${counted(sources.length, 'file')}.`)
  if (failed.length > 0) say(`Failed: ${failed.join(', ')}`)
  if (failed.length > 0) process.exitCode = done > 0 ? EXIT.someFailed : EXIT.failed
  else if (setAside > 0) process.exitCode = EXIT.setAside
}
