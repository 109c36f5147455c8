import { open } from 'node:fs/promises'
import { join } from 'node:path'
import type { Listener, LogSource } from '../../../contract/feeds/collect.ts'
import { mergeReadOptions, type ReadOptions } from '../../../contract/recipe.ts'
import { listMembers } from '../../bytes/open.ts'
import type { Input } from '../../ingest/table.ts'
import { inlinePool } from '../../threads/pool.ts'
import type { Item } from '../channel.ts'
import { spellingOf } from './spelling.ts'

/** A batch as files that `ingest` reads. It has no sources if none of its events is a row. */
export interface BatchInput {
  sources: Input[]
  options: ReadOptions
  /** Of events: the id of the one on each line, from the first, which may be a header. */
  ids?: number[]
  refused: { id: number; reason: string }[]
}

export async function filesInput(
  files: { path: string; name: string }[],
  options: ReadOptions,
): Promise<BatchInput> {
  const sources: Input[] = []
  for (const { path, name } of files) {
    const members = (await listMembers(path, inlinePool)) ?? []
    if (members.length <= 1) sources.push({ path, name })
    else
      sources.push(
        ...members.map((member) => ({ path, member: member.name, name: `${name}/${member.name}` })),
      )
  }
  return { sources, options, refused: [] }
}

/** `pages` are asked for one at a time, so that a large batch is never in memory and the sources get their turn. */
export async function eventsInput(
  source: LogSource | Listener,
  { encoding = 'utf-8', ...read }: ReadOptions,
  pages: Iterable<Item[]>,
  folder: string,
): Promise<BatchInput> {
  const { fileName, header, options, spell } = spellingOf(source)
  const decoder = new TextDecoder(encoding, { fatal: true })
  function rowOf(event: Item): ReturnType<typeof spell> {
    if (!event.body) return { reason: 'It is a file, and this collector now takes lines.' }
    try {
      return spell(decoder.decode(event.body), event)
    } catch {
      return { reason: `It is not valid ${decoder.encoding.toUpperCase()}.` }
    }
  }

  const path = join(folder, fileName)
  await using file = await open(path, 'w')
  const ids = header ? [0] : []
  const refused: BatchInput['refused'] = []
  if (header) await file.appendFile(`${header}\n`)
  for (const page of pages) {
    let text = ''
    for (const event of page) {
      const row = rowOf(event)
      if (typeof row === 'object') refused.push({ id: event.id, ...row })
      else if (row) {
        text += `${row}\n`
        ids.push(event.id)
      }
    }
    await file.appendFile(text)
  }
  return {
    sources: ids.some(Boolean) ? [{ path }] : [],
    options: mergeReadOptions({ ...options, encoding: 'utf-8' }, read),
    ids,
    refused,
  }
}
