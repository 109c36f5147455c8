import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { deserialize, serialize } from 'node:v8'
import type { ColumnType } from '../../contract/columns.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import type { InputFile, Lot } from './lot.ts'
import { plainCopy } from '../../contract/plain-copy.ts'

const MANIFEST_FILE = 'lots.bin'
/** Raise it with any change to `Lot`, or to what a file is read as. Older tables still open, but are no donors. */
export const MANIFEST_VERSION = 4

/** What a later table needs to take over this one's lots. */
export interface Manifest {
  /** What the user chose, and what the files were read with in the end. */
  chosen: ReadOptions
  options: ReadOptions
  presets: Set<string>
  /** The record path of the first JSON file, which the others followed. */
  firstPath?: string
  lots: Lot[]
  /** By key. */
  types: Map<string, ColumnType>
}

/** An earlier table of some of the same files. */
export interface Donor extends Manifest {
  folder: string
  /** The lots that are still good, by the place of their first file among the new table's. */
  reusable: Map<number, Lot>
  /** The size of their files. */
  saved: number
  /** Set if it is no finished table, but what an interrupted read left. */
  isInterrupted?: boolean
}

/** The added columns are made last, from the files' names. */
export function affectingRows(options: ReadOptions): unknown {
  return plainCopy({ columns: {}, ...options, fileColumn: false, fileDateColumn: false })
}

export function readAlike(first: ReadOptions, second: ReadOptions): boolean {
  return isDeepStrictEqual(affectingRows(first), affectingRows(second))
}

export function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  return writeFile(join(folder, MANIFEST_FILE), serialize({ version: MANIFEST_VERSION, ...manifest }))
}

function reusableLots(lots: Lot[], files: InputFile[]): Donor['reusable'] {
  const places = new Map(files.map(({ name }, place) => [name, place]))
  const isIntact = (lot: Lot, first: number): boolean =>
    lot.files.every(
      ({ name, stamp }, at) => files[first + at]?.name === name && files[first + at].stamp === stamp,
    )
  return new Map(
    lots.flatMap((lot): [number, Lot][] => {
      const first = places.get(lot.files[0].name)
      return first !== undefined && isIntact(lot, first) ? [[first, lot]] : []
    }),
  )
}

export function donorOf(folder: string, manifest: Manifest, files: InputFile[]): Donor {
  const reusable = reusableLots(manifest.lots, files)
  const saved = [...reusable]
    .flatMap(([first, lot]) => files.slice(first, first + lot.files.length))
    .reduce((sum, { size }) => sum + size, 0)
  return { ...manifest, folder, reusable, saved }
}

/** The table that saves most reading. One whose manifest cannot be used only means that the files are read. */
export async function findDonor(
  folders: string[],
  files: InputFile[],
  chosen: ReadOptions,
): Promise<Donor | undefined> {
  let best: Donor | undefined
  for (const folder of folders) {
    const manifest: (Manifest & { version: number }) | undefined = await readFile(join(folder, MANIFEST_FILE))
      .then(deserialize)
      .catch(() => undefined)
    if (manifest?.version !== MANIFEST_VERSION || !readAlike(manifest.chosen, chosen)) continue
    const donor = donorOf(folder, manifest, files)
    if (!best || donor.saved > best.saved) best = donor
  }
  return best
}
