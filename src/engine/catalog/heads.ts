import type { Layout, Notice } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { peek } from '../bytes/reading.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { mergeEvidence, NO_EVIDENCE } from '../columns/evidence.ts'
import { MISSING_MARKERS } from '../columns/content.ts'
import type { TextFormatName } from '../formats/table.ts'
import { emptyKnowledge, type FinalColumn, finalColumns } from '../ingest/findings.ts'
import type { Hindsight } from '../ingest/hindsight.ts'
import { examineHead } from '../ingest/preview.ts'
import { type Input, sourceName } from '../ingest/table.ts'
import { layoutOf, probeText, type TextSource } from '../ingest/text-source.ts'
import { refuseMixedFormats } from '../ingest/verdict.ts'
import { copyPadded } from '../text/search.ts'
import { inlinePool } from '../threads/pool.ts'

/** A value from the start of a file, and that file's date. */
export interface Sample {
  text: string
  fileDate?: string | null
}

export interface SampledColumn extends FinalColumn {
  samples: Sample[]
}

export interface SeenFile {
  input: Input
  layout: Layout
  notices: Notice[]
}

const MAX_HEAD_BYTES = 16 << 20

export const nameOf = (input: Input): string => input.name ?? sourceName(input)

/** A head may end inside its first record, as in a wiki's history. */
async function firstRows(source: TextSource, options: ReadOptions): Promise<ReturnType<typeof examineHead>> {
  let { head, stream } = source
  let found = examineHead(source, options)
  for (let size = 4 * head.bytes.length; found.shownRows === 0 && !head.complete; size *= 4) {
    if (size > MAX_HEAD_BYTES) {
      throw new SluiceError('limit', 'No row ends within the start that a probe reads.', {
        advice: 'Open the category to see its columns.',
      })
    }
    const [bytes, rewound] = await peek(stream, size)
    stream = rewound
    head = { ...head, ...copyPadded(bytes), complete: bytes.length < size }
    found = examineHead({ ...source, head, probe: { ...source.probe, dataStart: 0 } }, options)
  }
  return found
}

/** The starts of some files of text, merged as an ingest merges whole ones. */
export class Heads {
  dotIsDecimal = false
  /** Whether the file added last had any rows. */
  hadRows = false
  private readonly hindsight: Hindsight
  private readonly known = emptyKnowledge()
  private readonly samples = new Map<string, Sample[]>()
  private format?: TextFormatName

  constructor(hindsight: Hindsight) {
    this.hindsight = hindsight
  }

  /** Takes over `raw`. Gives null for a file with nothing in it. `settings` hold for this file alone. */
  async add(input: Input, raw: OpenSource, settings?: ReadOptions): Promise<SeenFile | null> {
    const { hindsight, known } = this
    const earlier = { recordPaths: hindsight.recordPaths, keys: [...known.evidence.keys()] }
    const source = await probeText(
      raw,
      nameOf(input),
      { ...hindsight.options, ...settings },
      inlinePool,
      earlier,
    )
    const { probe, format, encoding } = source
    hindsight.presetAsText(probe.textColumns)
    const { columns, repeated, shownRows } = await firstRows(source, hindsight.options).finally(() =>
      source.stream.close(),
    )
    if (columns.size === 0) return null
    refuseMixedFormats(nameOf(input), format, (this.format ??= format))
    hindsight.noteRecordPath(probe.settings.recordPath, format)
    this.dotIsDecimal ||= probe.dotIsDecimal
    this.hadRows = shownRows > 0
    for (const path of repeated) known.repeated.add(path)
    for (const [key, { evidence, options, cells }] of columns) {
      for (const { odd } of Object.values(evidence.fits)) for (const value of odd) value.file = nameOf(input)
      known.evidence.set(key, mergeEvidence(known.evidence.get(key) ?? NO_EVIDENCE, evidence, options))
      const texts = cells
        .map((cell) => cell?.trim() ?? '')
        .filter((text) => text && !MISSING_MARKERS.includes(text))
      const samples = texts.map((text) => ({ text, fileDate: input.date }))
      this.samples.set(key, [...(this.samples.get(key) ?? []), ...samples])
    }
    return { input, layout: layoutOf(source), notices: [...(encoding?.notices ?? []), ...probe.notices] }
  }

  columns(): SampledColumn[] {
    const columns = finalColumns(this.known, this.format!, this.hindsight.options)
    this.hindsight.explainPresets(columns)
    return columns.map((column) => ({ ...column, samples: this.samples.get(column.key) ?? [] }))
  }
}
