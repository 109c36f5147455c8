import { hash } from 'node:crypto'
import { constants, existsSync, mkdirSync } from 'node:fs'
import { appendFile, copyFile, link, readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { deserialize, serialize } from 'node:v8'
import { crc32 } from 'node:zlib'
import type { ReadOptions } from '../../contract/recipe.ts'
import { flushFile } from '../workspace/durable.ts'
import { discard, KEPT_JOURNAL, KEPT_LOCK, keptReads, keptReadsFolder, tidyKept } from '../workspace/kept.ts'
import { lock } from '../workspace/lock.ts'
import { affectingRows, MANIFEST_VERSION } from './donor.ts'
import type { InputFile } from './lot.ts'

/** Each entry waits for the drive, so those that come meanwhile are written together. */
const PAUSE_MS = 250
/** An entry's length and its checksum. */
const HEAD_BYTES = 8

/** What an interrupted read had finished. */
export interface Interrupted<Entry> {
  folder: string
  entries: Entry[]
}

/** Up to the first that a crash has cut short. */
function entriesIn<Entry>(journal: Buffer): Entry[] {
  const entries: Entry[] = []
  for (let at = 0; at + HEAD_BYTES < journal.length;) {
    const bytes = journal.subarray(at + HEAD_BYTES, at + HEAD_BYTES + journal.readUInt32LE(at))
    if (bytes.length === 0 || crc32(bytes) !== journal.readUInt32LE(at + 4)) break
    entries.push(deserialize(bytes))
    at += HEAD_BYTES + bytes.length
  }
  return entries
}

/** Gives a kept file a second name, or a copy where the drive has no such thing. */
export function share(from: string, to: string): Promise<void> {
  return link(from, to).catch(() => copyFile(from, to, constants.COPYFILE_FICLONE))
}

/**
 * A folder in the workspace that outlasts an interrupted read of many files, with a journal of those that are done.
 * An entry is written only once the bytes that it tells of are on the drive.
 */
export class Checkpoints<Entry> implements AsyncDisposable {
  readonly folder: string
  /** The folders of interrupted reads that this one makes needless, once it is done. */
  private readonly superseded: string[] = []
  private readonly home: string
  /** Begins the name of each folder whose files lie in the same place, and are read in the same way. */
  private readonly key: string
  private readonly held?: Disposable
  private waiting: { bytes: Buffer; files: string[] }[] = []
  private writing?: Promise<void>
  private hurry = new AbortController()

  constructor(home: string, kind: 'text' | 'typed', [{ source, name }]: InputFile[], options: ReadOptions) {
    const root = source.path.slice(0, -name.length)
    this.home = home
    this.key = hash(
      'sha256',
      JSON.stringify([MANIFEST_VERSION, kind, root, source.member, affectingRows(options)]),
    ).slice(0, 16)
    tidyKept(home)
    this.folder = join(keptReadsFolder(home), `${this.key}-${crypto.randomUUID()}`)
    mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    this.held = lock(join(this.folder, KEPT_LOCK), 'alone')
  }

  /**
   * The interrupted read with the greatest `worth`. `namesIn` gives an entry's files: a read that had others than
   * these is left for its own job.
   */
  async findInterrupted(
    files: InputFile[],
    namesIn: (entry: Entry) => string[],
    worth: (entries: Entry[]) => number,
  ): Promise<Interrupted<Entry> | undefined> {
    const names = new Set(files.map(({ name }) => name))
    let best: (Interrupted<Entry> & { saved: number }) | undefined
    const own: string[] = []
    for (const folder of keptReads(this.home).filter((path) => basename(path).startsWith(this.key))) {
      const entries = await readFile(join(folder, KEPT_JOURNAL))
        .then(entriesIn<Entry>)
        .catch(() => [])
      if (entries.flatMap(namesIn).every((name) => names.has(name))) own.push(folder)
      const saved = worth(entries)
      if (saved > (best?.saved ?? 0)) best = { folder, entries, saved }
    }
    discard(own.filter((folder) => folder !== best?.folder))
    this.superseded.push(...own.filter((folder) => folder === best?.folder))
    return best
  }

  /** The entry is taken as it is now. It rests on `files`, which need not all exist. */
  note(entry: Entry, files: string[]): void {
    this.waiting.push({ bytes: serialize(entry), files })
    this.writing ??= this.write()
  }

  /** To be discarded once the table is safe. */
  folders(): string[] {
    return [this.folder, ...this.superseded]
  }

  /** Waits for the journal to have all that was noted. */
  private async settle(): Promise<void> {
    this.hurry.abort()
    await this.writing
    this.hurry = new AbortController()
  }

  /** For a read that begins again, with its files removed. */
  async startOver(): Promise<void> {
    await this.settle()
    discard([join(this.folder, KEPT_JOURNAL)])
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.settle()
    this.held?.[Symbol.dispose]()
    if (!existsSync(join(this.folder, KEPT_JOURNAL))) discard([this.folder])
  }

  private async write(): Promise<void> {
    try {
      while (this.waiting.length > 0) {
        const entries = this.waiting.splice(0)
        for (const file of new Set(entries.flatMap(({ files }) => files)))
          if (existsSync(file)) await flushFile(file)
        const framed = entries.flatMap(({ bytes }) => {
          const head = Buffer.alloc(HEAD_BYTES)
          head.writeUInt32LE(crc32(bytes), head.writeUInt32LE(bytes.length))
          return [head, bytes]
        })
        await appendFile(join(this.folder, KEPT_JOURNAL), Buffer.concat(framed))
        await sleep(PAUSE_MS, null, { signal: this.hurry.signal }).catch(() => {})
      }
    } catch {
      // A full disk is for the read itself to meet. The entries so far still stand.
    }
    this.writing = undefined
  }
}
