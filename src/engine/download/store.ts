import { mkdir, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Catalog } from '../catalog/catalog.ts'
import { Workspace } from '../workspace/workspace.ts'
import { nearestExisting } from './room.ts'

/** A folder that was deleted is made again, but not one whose drive is unplugged: that would fill another drive. */
async function openStore(catalog: Catalog, folder: string): Promise<string> {
  const device = catalog.table.find(folder)?.device ?? null
  if (device !== null && device !== (await stat(nearestExisting(folder))).dev)
    await catalog.requireOnline(folder)
  await mkdir(folder, { recursive: true })
  return catalog.add(folder)
}

/** Makes the folder a store, and scans it however the work ends. */
export async function intoStore<Result>(
  home: string,
  folder: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const workspace = new Workspace(home)
  const { stores } = workspace
  try {
    const store = await openStore(stores, resolve(folder))
    // The user may have removed the store meanwhile.
    return await work().finally(() => stores.table.find(store) && stores.scan(store, true))
  } finally {
    workspace.close()
  }
}
