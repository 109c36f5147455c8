import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { SluiceError, toFailure } from '../contract/errors.ts'
import { isBucketUrl } from '../contract/feeds/bucket.ts'
import { type Conversion, wasInterrupted } from '../contract/jobs.ts'
import type { Source } from '../contract/recipe.ts'
import { outputPaths } from '../engine/export/batch-names.ts'
import { discardReceipts, resumption } from '../engine/export/receipts.ts'
import { sourceName } from '../engine/ingest/table.ts'
import { located, pathIn } from '../engine/s3/locations.ts'
import { counted, formatCount } from '../engine/text/words.ts'
import { contentsOf } from '../engine/workspace/contents.ts'
import { openConversionSpace } from '../engine/workspace/for-conversion.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { convertAloud, guardOf, readingOf, sayConverted, wholeRecipe } from './convert.ts'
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
  if (flags.cluster)
    throw new SluiceError('usage', '--each runs on this computer only.', {
      advice: 'Without it, a cluster writes a part for each file.',
    })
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
  const space = openConversionSpace(workspaceHome())
  // An object in a bucket has no stamp to show that it is still the batch's own.
  const home = isBucketUrl(folder) ? undefined : space.home
  const files = outputPaths(sources, '', settings)
  const failed: string[] = []
  let [setAside, takenOver, isResumable] = [0, 0, false]

  async function convertOne(source: Source, file: string): Promise<Conversion> {
    const output = { ...settings, path: pathIn(folder, file), replace: flags.force }
    const shownPath = pathIn(isBucketUrl(folder) ? folder : flags.output, file)
    const recipe = wholeRecipe({ sources: [source], read, output }, flags)
    if (!home) return convertAloud(recipe, flags, guard, shownPath, space)
    const { done, receipt, replace } = await resumption(home, recipe)
    if (!done)
      return convertAloud(
        { ...recipe, output: { ...output, replace } },
        flags,
        guard,
        shownPath,
        space,
        receipt,
      )
    takenOver++
    say('Taken over from the interrupted run, since neither it nor its output has changed.')
    sayConverted(done, shownPath)
    return done
  }

  for (const [place, file] of files.entries()) {
    const name = sourceName(sources[place])
    say(`[${place + 1}/${sources.length}] ${name}`)
    try {
      setAside += (await convertOne(sources[place], file)).rows.setAside
    } catch (error) {
      const failure = toFailure(error)
      printFailure(failure)
      failed.push(name)
      isResumable ||= wasInterrupted({ state: 'failed', failure })
    }
  }
  if (home && !isResumable)
    discardReceipts(
      home,
      files.map((file) => pathIn(folder, file)),
    )
  const done = sources.length - failed.length
  const earlier = takenOver > 0 ? `, ${formatCount(takenOver)} of them in the interrupted run` : ''
  say(`Converted ${formatCount(done)} of ${counted(sources.length, 'file')}${earlier}.`)
  if (home && isResumable && done > 0) say('The same command goes on with the rest.')
  if (failed.length > 0) say(`Failed: ${failed.join(', ')}`)
  if (failed.length > 0) process.exitCode = done > 0 ? EXIT.someFailed : EXIT.failed
  else if (setAside > 0) process.exitCode = EXIT.setAside
}
