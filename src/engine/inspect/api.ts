import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import pLimit from 'p-limit'
import type { InspectApi, SchemaSource } from '../../contract/inspect.ts'
import type { Output, Source } from '../../contract/recipe.ts'
import { checkDestination, publish, STAGED_OUTPUT, stagingFolder } from '../export/destination.ts'
import { fingerprintOf } from '../workspace/fingerprint.ts'
import { filesOf } from '../workspace/reading.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Compared } from './compare.ts'
import { datasetFiles, filteredColumns, type Profiled } from './dataset.ts'
import type { Inspection } from './inspection.ts'
import type { InspectionThread } from './thread.ts'

const MAX_LISTED_FILES = 100

interface Means {
  workspace: Workspace
  about<Result>(
    datasetId: string,
    lane: string | undefined,
    work: (table: Omit<Profiled, 'scratch'>) => Promise<Result>,
  ): Promise<Result>
}

/** Each part is loaded on first need, so that the list of datasets does not wait for it. */
export function createInspector({ workspace, about }: Means): InspectApi & { close(): Promise<void> } {
  const inTurn = pLimit(1)
  /** Only the last file is kept, since its metadata can be large. */
  let latest: (InspectionThread & { key: string; folder: string }) | undefined
  let scratch: string | undefined

  async function forget(): Promise<void> {
    if (!latest) return
    await latest.stop()
    workspace.scratch.remove(latest.folder)
    latest = undefined
  }

  async function ask<Result>(
    { path, member }: Source,
    question: (file: Inspection) => Promise<Result>,
  ): Promise<Result> {
    const thread = await inTurn(async () => {
      const key = JSON.stringify([path, member, await fingerprintOf(path)])
      if (latest?.key === key) return latest
      await forget()
      const [{ inspectOnThread }, folder] = [await import('./thread.ts'), workspace.newWorkFolder()]
      return (latest = { ...inspectOnThread({ path, member }, folder), key, folder })
    })
    try {
      return await question(thread.inspection)
    } catch (error) {
      // The cause may pass, as a full disk does.
      thread.key = ''
      throw error
    }
  }

  const aboutTable = <Result>(
    id: string,
    lane: string | undefined,
    work: (table: Profiled) => Promise<Result>,
  ): Promise<Result> =>
    about(id, lane, (table) => work({ ...table, scratch: (scratch ??= workspace.newWorkFolder()) }))

  return {
    async datasetFiles(id, search) {
      const wanted = search.trim().toLowerCase()
      const found = (await datasetFiles(workspace.get(id))).filter(({ name }) =>
        name.toLowerCase().includes(wanted),
      )
      return { items: found.slice(0, MAX_LISTED_FILES), total: found.length }
    },
    anatomy: (file) => ask(file, (inspection) => inspection.summary()),
    anatomyGroups: (file, columns, paging) => ask(file, (inspection) => inspection.groups(columns, paging)),
    skipping: (file, { datasetId, filters }) =>
      ask(file, (inspection) => inspection.skipping(filteredColumns(workspace.get(datasetId), filters))),
    schemaText: (id, request, lane) =>
      aboutTable(id, lane, async (table) => (await import('./schema-text.ts')).schemaText(table, request)),
    async saveSchema(id, target, text) {
      const output: Output = { ...target, format: 'json', codec: 'none' }
      await checkDestination({
        version: 1,
        sources: await filesOf(workspace, workspace.get(id)),
        read: {},
        output,
      })
      const staging = workspace.scratch.create(stagingFolder(target))
      await writeFile(join(staging, STAGED_OUTPUT), text)
        .then(() => publish(staging, output))
        .finally(() => workspace.scratch.remove(staging))
    },
    async compareSchemas(older, newer, requireFilled, lane) {
      const { comparedFile, comparedTable, compareSchemas } = await import('./compare.ts')
      const side = (source: SchemaSource, suffix: string): Promise<Compared> =>
        'path' in source
          ? comparedFile(source.path)
          : aboutTable(source.datasetId, lane && lane + suffix, (table) =>
              comparedTable(table, requireFilled),
            )
      return compareSchemas(...(await Promise.all([side(older, '-older'), side(newer, '-newer')])))
    },
    async close() {
      await inTurn(forget)
      if (scratch) workspace.scratch.remove(scratch)
    },
  }
}
