import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { FILE_FACTS } from '../../ingest/file-facts.ts'
import { ingest, type Ingested } from '../../ingest/ingest.ts'
import { LISTING_HEADERS } from '../../ingest/ledger.ts'
import { DATA_FILE } from '../../ingest/table.ts'
import { outlineBytes } from './outline.ts'
import type { Attempt } from './protocol.ts'
import type { SharedFile } from './shares.ts'
import { type Common, jobOf, withinReach } from './sources.ts'

/** By name: where those of the files that a folder has were kept. */
export async function keepFiles(
  folder: string,
  names: Iterable<string>,
  { keep }: Attempt,
): Promise<Map<string, string>> {
  const kept = new Map<string, string>()
  for (const name of names) if (existsSync(join(folder, name))) kept.set(name, await keep(join(folder, name)))
  return kept
}

/** An ingest that one task does by itself, and so just as the desktop does. */
async function whole(
  common: Common,
  { files, part }: { files: SharedFile[]; part: string },
  attempt: Attempt,
): Promise<Omit<Ingested, 'fingerprint'> & { outline: Uint8Array; beside: Map<string, string> }> {
  await using job = await jobOf(common, await withinReach(files, attempt), attempt)
  const { options, folder, meter, countValues, pool } = job
  const sources = job.files.map(({ source, name, date }) => ({ ...source, name, date }))
  const donors = common.isMerge ? [] : undefined
  const { table, profiles } = await ingest({ sources, donors, options, folder, meter, countValues, pool })
  const path = table.inPlace ?? join(folder, DATA_FILE)
  const outline = outlineBytes(path)
  await attempt.storage[table.inPlace ? 'put' : 'move'](path, part)
  const beside = await keepFiles(folder, [...LISTING_HEADERS.keys(), FILE_FACTS], attempt)
  return { table: { ...table, inPlace: null }, profiles, outline, beside }
}

export const wholeTasks = { whole }
