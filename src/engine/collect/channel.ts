import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import type { ChannelState } from '../../contract/feeds/collect.ts'

/** An event or a file on its way in. */
export interface Arrival {
  /** The sender, or the name of the file. */
  origin: string
  /** An event's line. */
  body?: Buffer
  /** The name of a copy in the channel's `files` folder, and its size. */
  file?: string
  bytes?: number
  /** With it, the arrival is set aside at once. */
  reason?: string
}

export interface Item {
  id: number
  at: number
  origin: string
  body: Buffer | null
  file: string | null
  bytes: number
}

/** About what SQLite adds to an event. */
const ROW_BYTES = 48
const SHOWN = { items: 100, bytes: 500 }
const FIELDS = 'at, origin, body, file, bytes'
const TABLES = `
  CREATE TABLE IF NOT EXISTS waiting (id INTEGER PRIMARY KEY AUTOINCREMENT, ${FIELDS});
  CREATE TABLE IF NOT EXISTS aside (id INTEGER PRIMARY KEY, ${FIELDS}, reason, listing);
  CREATE TABLE IF NOT EXISTS notes (topic, name, value, at, PRIMARY KEY (topic, name)) WITHOUT ROWID`

/** What has arrived and is not yet in the sink, with the notes that must change in step with it. */
export class Channel {
  readonly folder: string
  readonly files: string
  /** Of all that is waiting or set aside. */
  bytes = 0
  waitingBytes = 0
  private version: unknown
  private readonly database: Sqlite.Database
  private readonly statements = new Map<string, Sqlite.Statement>()

  constructor(folder: string) {
    this.folder = folder
    this.files = join(folder, 'files')
    mkdirSync(this.files, { recursive: true })
    this.database = new Sqlite(join(folder, 'channel.sqlite'), { timeout: 60_000 })
    this.database.exec(
      `PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
       PRAGMA journal_size_limit = ${16 << 20}; ${TABLES}`,
    )
  }

  /** All of the work is on disk when this returns, or none of it. */
  commit(work: () => void): void {
    const { bytes, waitingBytes } = this
    try {
      this.database.transaction(work).immediate()
    } catch (error) {
      Object.assign(this, { bytes, waitingBytes })
      throw error
    }
  }

  add(arrivals: Arrival[]): void {
    const wait = this.sql(`INSERT INTO waiting (${FIELDS}) VALUES (?, ?, ?, ?, ?)`)
    const aside = this.sql(`INSERT INTO aside (${FIELDS}, reason) VALUES (?, ?, ?, ?, ?, ?)`)
    const at = Date.now()
    for (const { origin, body, file, reason, bytes = body!.length + ROW_BYTES } of arrivals) {
      if (reason) aside.run(at, origin, body, file, bytes, reason)
      else wait.run(at, origin, body, file, bytes)
      this.bytes += bytes
      if (!reason) this.waitingBytes += bytes
    }
  }

  /** In order, with ids above `after` and up to `last`. */
  items(after: number, limit: number, last = Number.MAX_SAFE_INTEGER): Item[] {
    const query = 'SELECT * FROM waiting WHERE id > ? AND id <= ? ORDER BY id LIMIT ?'
    return this.sql(query).all(after, last, limit) as Item[]
  }

  /** The same without the events themselves. Nothing may be written until the loop over it ends. */
  outline(): Iterable<Omit<Item, 'body'>> {
    return this.sql('SELECT id, at, origin, file, bytes FROM waiting ORDER BY id').iterate() as Iterable<Item>
  }

  /** Gives how many were still waiting. */
  setAside(first: number, last: number, reason: string): number {
    const moved = `SELECT ${FIELDS}, ? FROM waiting WHERE id BETWEEN ? AND ?`
    const { changes } = this.sql(`INSERT INTO aside (${FIELDS}, reason) ${moved}`).run(reason, first, last)
    const { bytes } = this
    this.remove(first, last)
    this.bytes = bytes
    return changes
  }

  /** Keeps a listing of rows, which lies in the `files` folder. */
  addListing(origin: string, reason: string, listing: string, bytes: number): void {
    const insert = 'INSERT INTO aside (at, origin, bytes, reason, listing) VALUES (?, ?, ?, ?, ?)'
    this.sql(insert).run(Date.now(), origin, bytes, reason, listing)
    this.bytes += bytes
  }

  remove(first: number, last: number): void {
    const rows = 'FROM waiting WHERE id BETWEEN ? AND ?'
    const bytes = this.sql(`SELECT total(bytes) ${rows}`).pluck().get(first, last) as number
    this.sql(`DELETE ${rows}`).run(first, last)
    this.bytes -= bytes
    this.waitingBytes -= bytes
  }

  note<Value>(topic: string, name = ''): Value | undefined {
    const text = this.sql('SELECT value FROM notes WHERE topic = ? AND name = ?').pluck().get(topic, name)
    return text === undefined ? undefined : JSON.parse(text as string)
  }

  /** With no value, the note is dropped. */
  setNote(topic: string, name: string, value?: unknown): void {
    if (value === undefined) this.sql('DELETE FROM notes WHERE topic = ? AND name = ?').run(topic, name)
    else
      this.sql('REPLACE INTO notes VALUES (?, ?, ?, ?)').run(topic, name, JSON.stringify(value), Date.now())
  }

  dropNotes(topic: string, before: number): void {
    this.sql('DELETE FROM notes WHERE topic = ? AND at < ?').run(topic, before)
  }

  isFileSetAside(file: string): boolean {
    return this.sql('SELECT 1 FROM aside WHERE file = ?').get(file) !== undefined
  }

  dropSetAsideFile(file: string): void {
    const bytes = this.sql('DELETE FROM aside WHERE file = ? RETURNING bytes').pluck().get(file)
    this.bytes -= (bytes as number | undefined) ?? 0
  }

  /** Counts afresh if another process has written, as the window does when what was set aside is tried again. */
  refresh(): void {
    const version = this.database.pragma('data_version', { simple: true })
    if (version === this.version) return
    this.version = version
    this.waitingBytes = this.figure('total(bytes) FROM waiting')
    this.bytes = this.waitingBytes + this.figure('total(bytes) FROM aside')
  }

  /** Deletes the copies that a killed run left. Only while nothing is being copied in. */
  sweep(): void {
    const named = 'SELECT file FROM waiting UNION SELECT coalesce(file, listing) FROM aside'
    const kept = new Set(this.sql(named).pluck().all())
    this.deleteFiles(readdirSync(this.files).filter((name) => !kept.has(name)))
  }

  deleteFiles(names: string[]): void {
    for (const name of names) rmSync(join(this.files, name), { force: true })
  }

  state(): ChannelState {
    this.refresh()
    const latest = this.sql(
      `SELECT id, at, origin, reason, listing, substr(body, 1, ${SHOWN.bytes}) AS start FROM aside ORDER BY id DESC LIMIT ${SHOWN.items}`,
    ).all() as (Item & { reason: string; listing: string | null; start: Buffer | null })[]
    return {
      waiting: this.figure('count(*) FROM waiting'),
      setAside: this.figure('count(*) FROM aside'),
      bytes: this.bytes,
      latest: latest.map(({ id, at, origin, reason, listing, start }) => ({
        ...{ id, at, origin, reason, text: start?.toString() ?? '' },
        ...(listing && { listing: join(this.files, listing) }),
      })),
    }
  }

  retry(): void {
    const rows = 'FROM aside WHERE listing IS NULL'
    this.commit(() =>
      this.database.exec(
        `INSERT INTO waiting (${FIELDS}) SELECT ${FIELDS} ${rows} ORDER BY id; DELETE ${rows}`,
      ),
    )
  }

  discard(): void {
    const names = this.sql('DELETE FROM aside RETURNING coalesce(file, listing)').pluck().all()
    this.deleteFiles(names.filter((name) => typeof name === 'string'))
  }

  [Symbol.dispose](): void {
    this.database.close()
  }

  private figure(query: string): number {
    return this.sql(`SELECT ${query}`).pluck().get() as number
  }

  private sql(text: string): Sqlite.Statement {
    if (!this.statements.has(text)) this.statements.set(text, this.database.prepare(text))
    return this.statements.get(text)!
  }
}
