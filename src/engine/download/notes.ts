import { randomUUID } from 'node:crypto'
import { readFile, rename, writeFile } from 'node:fs/promises'

/** Beside the files, since a rename cannot cross drives. A store leaves out what starts with a dot. */
export const OWN_FOLDER = '.sluice-downloads'

/** A note that is lost or cut short costs a check or a fresh start, and never a file. */
export const readNote = <Note>(path: string): Promise<Note | undefined> =>
  readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined)

export async function writeNote(path: string, note: unknown): Promise<void> {
  const draft = `${path}.${randomUUID()}`
  await writeFile(draft, JSON.stringify(note))
  await rename(draft, path)
}
