import type { Notice } from '../../contract/dataset.ts'
import { type Failure, fromFailure, SluiceError, toFailure } from '../../contract/errors.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { openStart } from '../bytes/outermost.ts'
import { peek } from '../bytes/reading.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { noticesOfColumns } from '../ingest/findings.ts'
import { SIGNATURE_BYTES, typedFormatOf } from '../formats/recognise.ts'
import { TEXT_FORMATS } from '../formats/table.ts'
import { Hindsight, StartOver } from '../ingest/hindsight.ts'
import type { Input } from '../ingest/table.ts'
import { counted } from '../text/words.ts'
import { inlinePool } from '../threads/pool.ts'
import { Heads, nameOf, type SampledColumn, type SeenFile } from './heads.ts'
import { ParquetHeads } from './parquet-heads.ts'
import { spread } from './spread.ts'

const PROBED_FILES = 5
/** The search for files with rows ends after so many empty ones, or so many that cannot be read. */
const [MAX_TRIED, MAX_FAILURES] = [300, 10]

interface Look {
  files: SeenFile[]
  columns: SampledColumn[]
  dotIsDecimal: boolean
  notices: Notice[]
}

/** Opens the start of a file. `path` is where its parts are, for a format that is read by position. */
export type OpenInput = (input: Input) => Promise<{ raw: OpenSource; path: string }>

export const openInput: OpenInput = async (input) => ({
  raw: await openStart(input, inlinePool),
  path: input.path,
})

function failureIn(input: Input, error: unknown): Failure {
  const failure = toFailure(error)
  const isNamed = failure.message.includes(input.path) || failure.message.includes(nameOf(input))
  return isNamed ? failure : { ...failure, message: `${nameOf(input)}: ${failure.message}` }
}

/** Says once what several files have to say. */
function fileNotices(files: SeenFile[]): Notice[] {
  const all = files.flatMap(({ input, notices }) =>
    notices.map((notice) => ({ notice, name: nameOf(input) })),
  )
  return [...Map.groupBy(all, ({ notice }) => notice.message).values()].map((alike) => {
    const prefix = alike.length < files.length ? `${alike.map(({ name }) => name).join(', ')}: ` : ''
    return { ...alike[0].notice, message: prefix + alike[0].notice.message }
  })
}

async function lookAt(
  inputs: Input[],
  hindsight: Hindsight,
  scratch: string,
  open: OpenInput,
): Promise<Look> {
  const heads = new Heads(hindsight)
  const files: SeenFile[] = []
  const failures: Failure[] = []
  let parquet: ParquetHeads | undefined

  async function add(input: Input): Promise<SeenFile | null> {
    const { raw, path } = await open(input)
    try {
      const [start, stream] = await peek(raw, SIGNATURE_BYTES)
      if (start.length === 0) return null
      const format = typedFormatOf(start)
      if (files.length > 0 && !format !== files[0].layout.format in TEXT_FORMATS)
        throw new SluiceError('usage', 'Files that declare their types cannot be merged with text.')
      if (!format) return await heads.add(input, stream)
      parquet ??= await ParquetHeads.open(scratch)
      return { ...(await parquet.add({ ...input, path }, format, stream, heads)), input }
    } finally {
      await raw.close()
    }
  }

  try {
    let filled = 0
    for (const input of spread(inputs).take(MAX_TRIED)) {
      const file = await add(input).catch((error) => {
        if (error instanceof StartOver) throw error
        failures.push(failureIn(input, error))
      })
      // Of the files that have only a header, one is enough.
      if (file && (heads.hadRows || files.length === 0)) files.push(file)
      if (file && heads.hadRows) filled++
      if (filled === PROBED_FILES || failures.length === MAX_FAILURES) break
    }
  } finally {
    await parquet?.close()
  }
  if (files.length === 0) {
    if (failures.length > 0) throw fromFailure(failures[0])
    const which = inputs.length > MAX_TRIED ? `The ${MAX_TRIED} files that were looked at` : 'Its files'
    throw new SluiceError(
      'not-found',
      inputs.length === 0 ? 'The category has no files.' : `${which} are all empty.`,
    )
  }
  files.sort((a, b) => inputs.indexOf(a.input) - inputs.indexOf(b.input))
  const isText = files[0].layout.format !== 'parquet'
  const columns = heads.columns().map((column) => (isText ? column : parquet!.retype(column)))
  const typedFromText = columns.filter(({ options }) => !options.leaveOut && (isText || options.readAs))
  const notices = [
    ...failures.map(({ message }): Notice => ({
      level: 'warning',
      message: `A file was passed over. ${message}`,
    })),
    ...fileNotices(files),
    ...typedFromText.flatMap((column) => overrideNotices(column)),
    ...conventionNotices(typedFromText, hindsight),
    ...noticesOfColumns(typedFromText, heads.dotIsDecimal),
  ]
  return { files, columns, dotIsDecimal: heads.dotIsDecimal, notices }
}

/** The doubt that an ingest would stop at. */
function conventionNotices(columns: SampledColumn[], hindsight: Hindsight): Notice[] {
  try {
    hindsight.settleConventions(columns)
    return []
  } catch (error) {
    if (!(error instanceof SluiceError)) throw error
    return [{ level: 'warning', message: `${error.message} ${error.failure.advice}` }]
  }
}

/** The question that an ingest would ask. */
function overrideNotices({
  column: { sourceName: column },
  options,
  evidence,
  decision,
}: SampledColumn): Notice[] {
  const fit = evidence.fits[decision.reading!]
  if (!options.readAs || options.misfits || !fit?.misfits) return []
  const choices = [
    { label: 'Make them missing', change: { columns: { [column]: { misfits: 'missing' as const } } } },
    { label: 'Set their rows aside', change: { columns: { [column]: { misfits: 'set-aside' as const } } } },
  ]
  const message = `The ${options.dateFormat ? 'format' : 'type'} chosen for ${column} does not fit ${counted(fit.misfits, 'value')} in the starts of these files.`
  return [{ level: 'warning', column, message, examples: fit.odd.map(({ value }) => value), choices }]
}

/** Reads the starts of a few files, spread from the first to the last, with the ingest's own typing. */
export async function lookAtFiles(
  inputs: Input[],
  options: ReadOptions,
  scratch: string,
  open: OpenInput = openInput,
): Promise<Look> {
  const hindsight = new Hindsight(options)
  for (;;) {
    try {
      return await lookAt(inputs, hindsight, scratch, open)
    } catch (error) {
      if (!(error instanceof StartOver)) throw error
    }
  }
}
