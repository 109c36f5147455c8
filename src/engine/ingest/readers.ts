import type { ReadOptions } from '../../contract/recipe.ts'
import { inSource } from '../bytes/faults.ts'
import { openSource } from '../bytes/open.ts'
import type { Earlier, Opening } from '../formats/text-format.ts'
import { type Encoding, isCodePage, strictDecoder } from '../text/encoding.ts'
import { SharedBuffers } from './chunks.ts'
import { emptyKnowledge } from './findings.ts'
import type { Hindsight } from './hindsight.ts'
import type { TextIngest } from './ingest-text.ts'
import { type FileRecord, settledBy } from './lot.ts'
import type { Pass } from './passes.ts'
import type { Knowledge } from './scanned-chunk.ts'
import type { Piece } from './small-files.ts'
import { probeText, type TextSource } from './text-source.ts'

/** The two ways to read a job's files, with what the files so far have shown. Files go by their place in the job. */
export class Readers {
  readonly known: Knowledge
  /** The one encoding of all the files that are not Unicode. */
  codePage?: Encoding
  /** The first file that holds something, by whose header the others' are known. */
  first?: { place: number; opening?: Opening }
  private readonly job: TextIngest
  private readonly hindsight: Hindsight
  private readonly buffers = new SharedBuffers()
  private readonly hasChosenCodePage: boolean

  constructor(job: TextIngest, hindsight: Hindsight) {
    this.job = job
    this.hindsight = hindsight
    this.known = emptyKnowledge(hindsight.keys)
    // A feed may have moved on to UTF-8, and its newer files must not be garbled by the choice for its older ones.
    const chosen =
      job.isMerge && job.options.encoding ? strictDecoder(job.options.encoding).encoding : 'utf-8'
    this.hasChosenCodePage = isCodePage(chosen)
    if (this.hasChosenCodePage) this.codePage = { name: chosen, notices: [] }
  }

  /** Streams one file. `before` is its record, if it is being read again. */
  async withSource<Result>(
    place: number,
    work: (source: TextSource) => Promise<Result>,
    before?: FileRecord,
  ): Promise<Result> {
    const { job, hindsight } = this
    const { source: file, name } = job.files[place]
    const raw = (place === 0 && job.opened) || (await openSource(file, job.pool))
    if (place === 0) job.opened = undefined
    const options = { ...this.options(), ...(before && settledBy(before)) }
    const encoding = before?.reading?.encoding ?? hindsight.encodings.get(place)
    let source: TextSource | undefined
    try {
      source = await probeText(raw, name, options, job.pool, this.earlier(place), encoding)
      return await work(source)
    } catch (error) {
      throw inSource(name, error)
    } finally {
      if (source?.encoding) hindsight.encodings.set(place, source.encoding)
      this.noteEncoding(source?.encoding)
      await source?.stream.close()
    }
  }

  pass(source: TextSource, countValues: boolean): Pass {
    const { pool, chunkBytes, isMerge } = this.job
    const { buffers, known, codePage } = this
    return {
      source,
      pool,
      chunkBytes,
      countValues,
      isMerge,
      options: this.options(),
      buffers,
      known,
      codePage,
    }
  }

  /** Reads small files whole, on one thread. `before` are their records, if they are being read again. */
  readWhole(
    first: number,
    count: number,
    sharedBytes: number,
    before?: FileRecord[],
  ): Promise<(Piece | null)[]> {
    const files = this.job.files
      .slice(first, first + count)
      .map(({ source, name }, index) => ({ source, name, settled: before && settledBy(before[index]) }))
    return this.job.pool.run('encodeSmallFiles', {
      files,
      options: this.options(),
      earlier: this.earlier(first),
      known: this.known,
      countValues: this.job.countValues && !before,
      sharedBytes,
    })
  }

  noteEncoding(encoding?: Encoding | null): void {
    if (encoding?.notices.length) this.codePage ??= encoding
  }

  private options(): ReadOptions {
    const { options } = this.hindsight
    return this.hasChosenCodePage ? { ...options, encoding: undefined } : options
  }

  private earlier(place: number): Earlier {
    const opening = this.first?.place !== place && this.first?.opening
    return {
      openings: opening ? [opening] : [],
      recordPaths: this.hindsight.recordPaths,
      keys: [...this.known.evidence.keys()],
      codePage: this.codePage,
    }
  }
}
