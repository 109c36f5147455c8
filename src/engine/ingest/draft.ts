import { join } from 'node:path'
import { decide } from '../columns/decide.ts'
import { ParquetFile } from '../formats/parquet/write.ts'
import type { TextFormatName } from '../formats/table.ts'
import { JSON_ROOT, NO_RECORD } from '../formats/text-format.ts'
import { Tallies } from '../profile/tally.ts'
import { inOrder } from '../threads/in-order.ts'
import { type Donor, readAlike } from './donor.ts'
import type { ChunkResult } from './encode-chunk.ts'
import { emptyKnowledge, learn, mergeKnowledge, writtenOf } from './findings.ts'
import type { Hindsight } from './hindsight.ts'
import type { TextIngest } from './ingest-text.ts'
import { Ledger, type Locate, newAccount } from './ledger.ts'
import { type FileReading, type FileRecord, type Group, type Lot, optionsIn } from './lot.ts'
import { firstPass, type Span } from './passes.ts'
import { previewOf } from './preview.ts'
import type { Readers } from './readers.ts'
import type { TextCheckpoints } from './resume-text.ts'
import type { Piece } from './small-files.ts'
import { type Step, stepsFor } from './steps.ts'
import { DATA_FILE } from './table.ts'
import { isBlank, readingOf, type TextSource } from './text-source.ts'
import { refuseMixedFormats } from './verdict.ts'

/** Row groups of this much text compress and query well. */
const SHARED_BYTES = 16 << 20
/**
 * A table that will be brought up to date gives each file row groups of its own, so that a change to one leaves the
 * others alone. Past this many files at once, small ones share, or the footer would outgrow the rows.
 */
const MAX_SEPARATE_FILES = 400
const SHARED_BYTES_IF_UPDATED = 4 << 20

/** The first reading of a job's files, in order, into a file whose row groups may yet disagree on their types. */
export class Draft {
  readonly lots: Lot[] = []
  /** Those of the lots that came from the donor. */
  readonly taken = new Set<Lot>()
  readonly tallies = new Tallies()
  /** That of the first file, which all must have. */
  format?: TextFormatName
  private readonly job: TextIngest
  private readonly hindsight: Hindsight
  private readonly readers: Readers
  private readonly file: ParquetFile
  private readonly ledger: Ledger
  private readonly checkpoints?: TextCheckpoints
  private lastWritten?: Group['written']
  private noted = 0
  private hasPreviewed = false
  private sharedBytes = SHARED_BYTES
  private bytesToRead = 0
  private bytesRead = 0

  /** The listings go into the checkpoints' folder, if there is one. */
  constructor(
    job: TextIngest,
    hindsight: Hindsight,
    readers: Readers,
    file: ParquetFile,
    checkpoints?: TextCheckpoints,
  ) {
    this.checkpoints = checkpoints
    this.job = job
    this.hindsight = hindsight
    this.readers = readers
    this.file = file
    this.ledger = new Ledger((checkpoints ?? job).folder, job.isMerge)
  }

  async write(donor?: Donor): Promise<void> {
    const { job, readers } = this
    if (!job.isMerge) {
      this.bytesToRead = job.files[0].size
      return this.stream(0)
    }
    await this.lookAtFirst()
    const reusable = this.reusableOf(donor)
    const steps = stepsFor(job, reusable)
    const toRead = steps
      .filter(({ way }) => way !== 'taken')
      .flatMap(({ first, count }) => job.files.slice(first, first + count))
    this.bytesToRead = toRead.reduce((sum, { size }) => sum + size, 0)
    if (job.donors) this.sharedBytes = toRead.length > MAX_SEPARATE_FILES ? SHARED_BYTES_IF_UPDATED : 0

    const start = async ({ way, first, count }: Step): Promise<(Piece | null)[]> =>
      way === 'whole' ? readers.readWhole(first, count, this.sharedBytes) : [null]
    const theirs =
      reusable.size > 0 ? await ParquetFile.openToRead(join(donor!.folder, DATA_FILE)) : undefined
    try {
      for await (const [step, pieces] of inOrder(steps, 2 * job.pool.size - 2, start)) {
        await (step.way === 'taken'
          ? this.takeOver(step.lot, donor!, theirs!)
          : this.enterPieces(step.first, pieces))
        this.noteFinished()
      }
    } finally {
      await theirs?.close()
    }
  }

  private noteFinished(): void {
    const { options, presets, recordPaths } = this.hindsight
    for (; this.noted < this.lots.length; this.noted++)
      this.checkpoints?.noteLot({
        lot: this.lots[this.noted],
        options,
        presets,
        firstPath: recordPaths.get(JSON_ROOT),
      })
  }

  /** The first file that holds something gives the preview. */
  private async lookAtFirst(): Promise<void> {
    for (let place = 0; place < this.job.files.length && !this.hasPreviewed; place++) {
      await this.readers.withSource(place, async (source) => {
        if (isBlank(source)) return
        this.begin(source)
        this.readers.first ??= { place, opening: source.probe.opening }
      })
    }
  }

  private reusableOf(donor?: Donor): Donor['reusable'] {
    const { hindsight, readers } = this
    if (!donor || !readAlike(donor.options, hindsight.options)) return new Map()
    const hasSameRecords = ({ reading }: FileRecord): boolean => {
      const path = reading?.layout.settings.recordPath
      if (reading?.layout.format === 'json') return hindsight.recordPaths.get(JSON_ROOT) === donor.firstPath
      return (
        !path || path.endsWith(NO_RECORD) || (hindsight.recordPaths.get(path.split('/')[0]) ?? path) === path
      )
    }
    const isGood = (lot: Lot): boolean =>
      lot.files.every(hasSameRecords) && !this.isSpelledOtherwise([...lot.known.evidence.keys()])
    const reusable = new Map([...donor.reusable].filter(([, lot]) => isGood(lot)))
    // New files are then written in the types that the stored ones call for.
    for (const lot of reusable.values()) {
      mergeKnowledge(readers.known, lot.known, optionsIn(lot))
      for (const { reading } of lot.files) readers.noteEncoding(reading?.encoding)
    }
    return reusable
  }

  /** Delimited files merge by name in any letter case, under the spelling that came first. */
  private isSpelledOtherwise(keys: string[]): boolean {
    const { evidence } = this.readers.known
    const unknown = new Set(keys.filter((key) => !evidence.has(key)).map((key) => key.toLowerCase()))
    return (
      this.format === 'delimited' &&
      unknown.size > 0 &&
      evidence.keys().some((key) => unknown.has(key.toLowerCase()))
    )
  }

  private begin(source: TextSource): void {
    this.admit(source.name, readingOf(source))
    if (!this.hasPreviewed) this.job.onPreview?.(previewOf(source, this.hindsight.options))
    this.hasPreviewed = true
  }

  private admit(name: string, reading: FileReading | null): void {
    if (!reading) return
    const { layout, textColumns } = reading
    refuseMixedFormats(name, layout.format, (this.format ??= layout.format))
    this.hindsight.noteRecordPath(layout.settings.recordPath, layout.format)
    if (textColumns) this.hindsight.presetAsText(textColumns)
  }

  private newLot(first: number, readings: (FileReading | null)[]): Lot {
    const files = readings.map((reading, index) => {
      const { name, stamp } = this.job.files[first + index]
      return { name, stamp, reading, kinds: new Map(), kept: 0, setAside: 0, padded: 0 }
    })
    this.lots.push({ files, groups: [], known: emptyKnowledge(), account: newAccount() })
    return this.lots.at(-1)!
  }

  private async takeOver(theirs: Lot, donor: Donor, from: ParquetFile): Promise<void> {
    for (const { name, reading } of theirs.files) this.admit(name, reading)
    const lot: Lot = {
      ...theirs,
      groups: [],
      account: await this.ledger.takeOver(theirs.account, donor.folder),
    }
    for (const group of theirs.groups)
      lot.groups.push({ ...group, stored: await this.file.append(await from.readBack(group.stored)) })
    for (const key of lot.known.evidence.keys()) this.tallies.drop(key)
    this.lots.push(lot)
    this.taken.add(lot)
  }

  private async enterPieces(first: number, pieces: (Piece | null)[]): Promise<void> {
    for (const piece of pieces) {
      const count = piece?.files.length ?? 1
      if (!piece || this.hasOtherRecords(piece))
        for (let place = first; place < first + count; place++) await this.stream(place)
      else if (piece.result && this.isSpelledOtherwise(piece.result.keys))
        await this.enterPieces(first, await this.readers.readWhole(first, count, this.sharedBytes))
      else await this.enterPiece(first, piece)
      this.noteFinished()
      first += count
    }
  }

  /** Small files are read ahead, perhaps before the one that showed where XML of their root has its records. */
  private hasOtherRecords({ files }: Piece): boolean {
    return files.some(({ reading }) => {
      const path = reading?.layout.format === 'xml' && reading.layout.settings.recordPath
      return path && (this.hindsight.recordPaths.get(path.split('/')[0]) ?? path) !== path
    })
  }

  private async enterPiece(first: number, { files, result }: Piece): Promise<void> {
    const lot = this.newLot(
      first,
      files.map(({ reading }) => reading),
    )
    for (const { name, reading } of lot.files) this.admit(name, reading)
    for (const { size } of this.job.files.slice(first, first + files.length)) this.bytesRead += size
    if (!result) return
    const locate: Locate = (line) => {
      const index = result.parts.findLastIndex((part) => part.line <= line)
      return { record: lot.files[index], line: files[index].firstLine + line - result.parts[index].line }
    }
    await this.enter(lot, result, locate, this.bytesRead)
    if (files.length === 1) return settleKinds(lot)
    for (const [index, file] of lot.files.entries()) if (file.reading) file.kinds = result.parts[index].kinds
  }

  private async stream(place: number): Promise<void> {
    const { size } = this.job.files[place]
    await this.readers.withSource(place, async (source) => {
      const lot = this.newLot(place, [null])
      if (isBlank(source)) return
      this.begin(source)
      const [record] = lot.files
      for await (const { result, span, firstLine } of firstPass(
        this.readers.pass(source, this.job.countValues),
      )) {
        const done = this.bytesRead + source.stream.fraction() * size
        await this.enter(lot, result, (line) => ({ record, line: firstLine + line }), done, span)
      }
      // Only now is its encoding known.
      record.reading = readingOf(source)
      settleKinds(lot)
    })
    this.bytesRead += size
  }

  private async enter(
    lot: Lot,
    result: ChunkResult,
    locate: Locate,
    done: number,
    span?: Span,
  ): Promise<void> {
    learn(this.readers.known, lot.known, result, (line) => {
      const place = locate(line)
      return this.job.isMerge ? { file: place.record.name, line: place.line } : { line: place.line }
    })
    for (const [key, { counts }] of result.columns) this.tallies.add(key, counts)
    await this.ledger.enter(lot.account, lot.files, result, locate)
    if (result.group.rowCount > 0) {
      const written = (this.lastWritten = writtenOf(result, this.lastWritten))
      lot.groups.push({ span, written, stored: await this.file.append(result.group) })
    }
    this.job.meter.advance('Reading', done / this.bytesToRead, result.consumed, result.group.rowCount)
  }
}

/** For a lot of one file. */
function settleKinds(lot: Lot): void {
  const options = optionsIn(lot)
  for (const [key, evidence] of lot.known.evidence)
    lot.files[0].kinds.set(
      key,
      evidence.values === 0 ? 'empty' : decide(evidence, options.get(key) ?? {}).type.kind,
    )
}
