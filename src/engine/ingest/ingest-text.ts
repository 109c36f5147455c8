import { rename, rm } from 'node:fs/promises'
import { join } from 'node:path'

import type { Layout, Notice, Preview } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { openSource } from '../bytes/open.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { ParquetFile, type StoredGroup } from '../formats/parquet/write.ts'
import type { TextFormatName } from '../formats/table.ts'
import { NO_RECORD } from '../formats/text-format.ts'
import type { Meter } from '../jobs/meter.ts'
import { profileOfTally } from '../profile/from-tally.ts'
import { Tallies } from '../profile/tally.ts'

import type { Pool } from '../threads/pool.ts'
import { SharedBuffers } from './chunks.ts'
import {
  emptyKnowledge,
  type FinalColumn,
  finalColumns,
  isCurrent,
  learn,
  noticesOfColumns,
  type Written,
  writtenAs,
} from './findings.ts'
import { Hindsight, StartOver } from './hindsight.ts'
import { Ledger } from './ledger.ts'
import { firstPass, type Pass, secondPass, type Span } from './passes.ts'
import { previewOf } from './preview.ts'
import type { Knowledge } from './scanned-chunk.ts'
import { DATA_FILE, type Profiles, REJECTS_FILE, REPLACED_FILE, sourceName, type Table } from './table.ts'
import { layoutOf, noticesOf, probeText, type TextSource } from './text-source.ts'
import { refuseEmptiness, refuseMisfits, unusedOptions } from './verdict.ts'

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
  private dotIsDecimal = false
  private layout?: Layout & { format: TextFormatName }

  constructor(job: TextIngest, hindsight: Hindsight) {
    this.job = job
    this.hindsight = hindsight

    this.known = emptyKnowledge(hindsight.keys)
    this.ledger = new Ledger(job.folder, job.sources.length > 1)
  }

  async run(): Promise<TextTable> {
    const path = join(this.job.folder, FIRST_DRAFT)
    const draft = await ParquetFile.create(path)
    let columns: FinalColumn[]
    let stale: Group[]
    try {
      for (const index of this.job.sources.keys())
        await this.withSource(index, (source) => this.read(source, index, draft))
      columns = this.judge()
      stale = this.findStale(columns)
      if (stale.length > 0) await this.redo(draft, new Set(stale), columns)
      else await draft.finish(columns.map(({ key, column }) => ({ key, ...column })))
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
      const { options, recordPaths, encodings } = this.hindsight
      const earlier = { recordPaths, keys: [...this.known.evidence.keys()] }
      source = await probeText(raw, name, options, job.pool, earlier, encodings.get(index))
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
      options: this.hindsight.options,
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
    this.hindsight.noteRecordPath(source.probe.settings.recordPath)
    this.hindsight.presetAsText(source.probe.textColumns)
    this.dotIsDecimal ||= source.probe.dotIsDecimal
    if (!this.layout) this.job.onPreview?.(previewOf(source, this.hindsight.options))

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
    if (!this.layout || this.layout.settings.recordPath?.endsWith(NO_RECORD))
      this.layout = { ...layoutOf(source), format: source.format }
    const prefix = sources.length > 1 ? `${source.name}: ` : ''
    this.notices.push(...noticesOf(source).map((notice) => ({ ...notice, message: prefix + notice.message })))
  }

  /** Decides every column, from all that has been read. */
  private judge(): FinalColumn[] {
    const { hindsight, ledger, known } = this
    const layout = this.layout!
    const name = this.job.sources.map(sourceName).join(', ')
    if (!layout.dump) hindsight.weighRecords(ledger.rows.kept, ledger.mostSkipped())
    const columns = finalColumns(known, layout.format, hindsight.options)
    if (columns.length === 0) refuseEmptiness(name, layout, ledger.firstSetAside[0])
    hindsight.checkNames(
      columns,
      this.groups.map(({ written }) => written),
      [...known.evidence.keys()],
    )
    hindsight.settleConventions(columns)
    refuseMisfits(name, columns)
    for (const { column } of columns) {
      if (hindsight.presets.has(column.name)) column.reason = 'In this kind of dump it is always text.'
    }
    return columns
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
    const unused = unusedOptions(
      job.options,
      columns.map(({ column }) => column.sourceName),
    )
    const notices = [
      ...this.notices,
      ...ledger.notices(),
      ...unused,
      ...noticesOfColumns(columns, this.dotIsDecimal),
    ]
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
  const hindsight = new Hindsight(job.options)
  for (;;) {
    try {
      return await new Attempt(job, hindsight).run()
    } catch (error) {
      if (!(error instanceof StartOver)) throw error
    }
    for (const file of [FIRST_DRAFT, REJECTS_FILE, REPLACED_FILE])
      await rm(join(job.folder, file), { force: true })
    job.meter.restart()
  }
}
