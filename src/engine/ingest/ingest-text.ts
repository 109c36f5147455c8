import { rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Layout, Notice, Preview } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { openSource } from '../bytes/open.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { ParquetFile, type StoredGroup } from '../formats/parquet/write.ts'
import type { TextFormatName } from '../formats/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { profileOfTally } from '../profile/from-tally.ts'
import { Tallies } from '../profile/tally.ts'
import type { Encoding } from '../text/encoding.ts'
import { counted } from '../text/words.ts'
import type { Pool } from '../threads/pool.ts'
import { SharedBuffers } from './chunks.ts'
import {
  emptyKnowledge,
  type FinalColumn,
  finalColumns,
  isCurrent,
  learn,
  noticesOfColumns,
  unsettledMisfits,
  type Written,
  writtenAs,
} from './findings.ts'
import { Ledger } from './ledger.ts'
import { firstPass, LateEncoding, type Pass, secondPass, type Span } from './passes.ts'
import { previewOf, settleConventions } from './preview.ts'
import type { Knowledge } from './scanned-chunk.ts'
import { DATA_FILE, type Profiles, REJECTS_FILE, REPLACED_FILE, sourceName, type Table } from './table.ts'
import { layoutOf, noticesOf, probeText, type TextSource } from './text-source.ts'

export interface TextIngest {
  sources: Source[]
  /** The size of each on disk, for progress. */
  sizes: number[]
  /** The first source, if it is open already. */
  opened?: OpenSource
  options: ReadOptions
  folder: string
  pool: Pool
  meter: Meter
  countValues: boolean
  onPreview?(preview: Preview): void
  chunkBytes?: number
}

export type TextTable = { table: Omit<Table, 'sourceBytes'>; profiles: Profiles }

interface Group {
  sourceIndex: number
  span: Span
  stored: StoredGroup
  written: Map<string, Written>
}

/** What an attempt found out too late to use. */
interface Hindsight {
  encodings: Map<number, Encoding>
  keys: string[]
}

const FIRST_DRAFT = 'draft.parquet'

/** Our errors about a source's text do not know its name. */
function inSource(name: string, error: unknown): unknown {
  if (!(error instanceof SluiceError) || error.message.includes(name)) return error
  const { kind, message, ...details } = error.failure
  return new SluiceError(kind, `${name}: ${message}`, details)
}

class Attempt {
  private readonly job: TextIngest
  private readonly hindsight: Hindsight
  private readonly known: Knowledge
  private readonly ledger: Ledger
  private readonly buffers = new SharedBuffers()
  private readonly tallies = new Tallies()
  private readonly groups: Group[] = []
  private readonly notices: Notice[] = []
  private options: ReadOptions
  private layout?: Layout & { format: TextFormatName }

  constructor(job: TextIngest, hindsight: Hindsight) {
    this.job = job
    this.hindsight = hindsight
    this.options = job.options
    this.known = emptyKnowledge(hindsight.keys)
    this.ledger = new Ledger(job.folder, job.sources.length > 1)
  }

  /** Null if it has to be made again, with the hindsight that it added. */
  async run(): Promise<TextTable | null> {
    const path = join(this.job.folder, FIRST_DRAFT)
    const draft = await ParquetFile.create(path)
    let columns: FinalColumn[]
    let stale: Group[]
    try {
      for (const index of this.job.sources.keys())
        await this.withSource(index, (source) => this.read(source, index, draft))
      columns = finalColumns(this.known, this.layout!.format, this.options)
      if (this.optionsCameLate(columns)) return null
      this.check(columns)
      stale = this.findStale(columns)
      if (stale.length > 0) await this.redo(draft, new Set(stale), columns)
      else await draft.finish(columns.map(({ key, column }) => ({ key, ...column })))
    } catch (error) {
      if (error instanceof LateEncoding) return null
      throw error
    } finally {
      await draft.close()
    }
    await (stale.length > 0 ? rm(path) : rename(path, join(this.job.folder, DATA_FILE)))
    return this.describe(columns)
  }

  private async withSource(index: number, work: (source: TextSource) => Promise<void>): Promise<void> {
    const { job } = this
    const name = sourceName(job.sources[index])
    const raw = job.opened ?? (await openSource(job.sources[index], job.pool))
    job.opened = undefined
    let source: TextSource | undefined
    try {
      source = await probeText(raw, name, job.options, job.pool, this.hindsight.encodings.get(index))
      await work(source)
    } catch (error) {
      throw inSource(name, error)
    } finally {
      if (source?.encoding) this.hindsight.encodings.set(index, source.encoding)
      await source?.stream.close()
    }
  }

  private pass(source: TextSource, countValues: boolean): Pass {
    const { pool, chunkBytes } = this.job
    return {
      source,
      pool,
      chunkBytes,
      countValues,
      options: this.options,
      buffers: this.buffers,
      known: this.known,
    }
  }

  private async read(source: TextSource, sourceIndex: number, draft: ParquetFile): Promise<void> {
    const { meter, sizes, sources, countValues } = this.job
    const isBlank = source.head.complete && source.head.bytes.toString('latin1').trim() === ''
    if (isBlank && (this.layout || sourceIndex < sources.length - 1)) return
    if (this.layout && this.layout.format !== source.format)
      throw new SluiceError('usage', 'XML and delimited text cannot be merged.', {
        advice: 'Convert them one at a time.',
      })
    this.options = settleConventions(source, this.options)
    if (!this.layout) this.job.onPreview?.(previewOf(source, this.options))

    const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)
    const [before, total] = [sum(sizes.slice(0, sourceIndex)), sum(sizes)]
    for await (const { result, span, firstLine } of firstPass(this.pass(source, countValues))) {
      learn(this.known, result, firstLine)
      for (const [key, { counts }] of result.columns) this.tallies.add(key, counts)
      await this.ledger.enter(source, result, firstLine)
      const written = new Map([...result.columns].map(([key, column]) => [key, writtenAs(column)]))
      if (result.group.rowCount > 0)
        this.groups.push({ sourceIndex, span, written, stored: await draft.append(result.group) })
      meter.advance(
        'Reading',
        (before + source.stream.fraction() * sizes[sourceIndex]) / total,
        result.consumed,
        result.group.rowCount,
      )
    }
    this.layout ??= { ...layoutOf(source), format: source.format }
    const prefix = sources.length > 1 ? `${source.name}: ` : ''
    this.notices.push(...noticesOf(source).map((notice) => ({ ...notice, message: prefix + notice.message })))
  }

  /** A column's options go by its name, and a column seen later can change that name. */
  private optionsCameLate(columns: FinalColumn[]): boolean {
    const missedOptions = ({ written }: Group): boolean =>
      columns.some(
        ({ key, options }) => written.has(key) && !isDeepStrictEqual(written.get(key)!.options, options),
      )
    if (!this.job.options.columns || this.hindsight.keys.length > 0 || !this.groups.some(missedOptions))
      return false
    this.hindsight.keys = [...this.known.evidence.keys()]
    return true
  }

  private check(columns: FinalColumn[]): void {
    const name = this.job.sources.map(sourceName).join(', ')
    const { recordPath } = this.layout!.settings
    if (columns.length === 0 && recordPath) {
      const advice = `Choose another record path${this.layout!.recordPaths?.length ? `, such as ${this.layout!.recordPaths[0]}` : ''}.`
      const [fault] = this.ledger.firstSetAside
      throw new SluiceError(
        'usage',
        `${name}: There are no records at ${recordPath}.${fault ? ` Line ${fault.line} does not parse. ${fault.reason}` : ''}`,
        { advice },
      )
    }
    if (columns.length === 0)
      throw new SluiceError('unsupported', `${name}: It is empty.`, {
        advice: 'Choose a file that has at least a header.',
      })
    const misfits = unsettledMisfits(columns)
    if (misfits.length === 0) return
    const lines = misfits.map(
      ({ column, count, examples: [first] }) =>
        `The type chosen for ${column} does not fit ${counted(count, 'value')}, such as “${first.value}” on line ${first.line}.`,
    )
    throw new SluiceError('misfit', `${name}: ${lines.join(' ')}`, {
      advice: 'Make them missing, or set their rows aside.',
      misfits,
    })
  }

  private findStale(columns: FinalColumn[]): Group[] {
    return this.groups.filter(({ written }) => {
      const outdated = columns.filter(
        (column) => written.has(column.key) && !isCurrent(written.get(column.key)!, column),
      )
      for (const { key } of outdated) this.tallies.drop(key)
      return outdated.length > 0
    })
  }

  /** Writes the table again: stale row groups from the source's text, and the others as they are. */
  private async redo(draft: ParquetFile, stale: Set<Group>, columns: FinalColumn[]): Promise<void> {
    const file = await ParquetFile.create(join(this.job.folder, DATA_FILE))
    let done = 0
    const write = async (groups: Group[], source?: TextSource): Promise<void> => {
      const redone =
        source &&
        secondPass(
          this.pass(source, false),
          groups.filter((group) => stale.has(group)).map(({ span }) => span),
        )
      for (const group of groups) {
        const result = stale.has(group) ? (await redone!.next()).value : undefined
        await file.append(result?.group ?? (await draft.readBack(group.stored)))
        if (result)
          this.job.meter.advance(
            'Widening types',
            ++done / stale.size,
            result.consumed,
            result.group.rowCount,
          )
      }
    }
    try {
      for (const [index, groups] of Map.groupBy(this.groups, ({ sourceIndex }) => sourceIndex)) {
        await (groups.some((group) => stale.has(group))
          ? this.withSource(index, (source) => write(groups, source))
          : write(groups))
      }
      await file.finish(columns.map(({ key, column }) => ({ key, ...column })))
    } finally {
      await file.close()
    }
  }

  private describe(columns: FinalColumn[]): TextTable {
    const { ledger, job } = this
    const profiles: Profiles = new Map()
    for (const { key, column } of columns) {
      const tally = job.countValues && !column.type.listDepth && this.tallies.get(key)
      if (tally) profiles.set(column.sourceName, profileOfTally(tally, column.type, ledger.rows.kept))
    }
    const unknown = Object.keys(job.options.columns ?? {}).filter(
      (name) => !columns.some(({ column }) => column.sourceName === name),
    )
    const unused = unknown.map((name): Notice => ({
      level: 'warning',
      message: `There is no column ${name}, so the options for it are not used.`,
    }))
    const notices = [...this.notices, ...ledger.notices(), ...unused, ...noticesOfColumns(columns)]
    const table = {
      layout: this.layout!,
      columns: columns.map(({ column }) => column),
      rows: ledger.rows,
      setAside: ledger.firstSetAside,
      notices,
      inPlace: null,
    }
    return { table, profiles }
  }
}

/** Reads sources of text into one Parquet file in `folder`, merging their columns by name. */
export async function ingestText(job: TextIngest): Promise<TextTable> {
  const hindsight: Hindsight = { encodings: new Map(), keys: [] }
  for (;;) {
    const result = await new Attempt(job, hindsight).run()
    if (result) return result
    for (const file of [FIRST_DRAFT, REJECTS_FILE, REPLACED_FILE])
      await rm(join(job.folder, file), { force: true })
    job.meter.restart()
  }
}
