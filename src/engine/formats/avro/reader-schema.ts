import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { formatCount } from '../../text/words.ts'
import { FILE_AND_READER, mismatchesOf } from './mismatches.ts'
import { partsOf, resolveSchemas, type Visit } from './resolve.ts'
import { type AvroType, parseSchemaText } from './schema.ts'
import { noticeAt } from './table-types.ts'

const REASONS_SHOWN = 5

export function parseReaderSchema(text: string): AvroType {
  try {
    return parseSchemaText(text)
  } catch (error) {
    throw new SluiceError('usage', `The reader schema is not valid: ${(error as Error).message}.`, {
      advice: 'Give the JSON of an Avro schema, as in an .avsc file.',
    })
  }
}

export function doesNotFit(place: string, reasons: string): SluiceError {
  return new SluiceError('usage', `The reader schema does not fit ${place}. ${reasons}`, {
    advice: 'Change the reader schema, or read the file without one.',
  })
}

/** What the reader schema does to values, other than keep them. */
function noticesOf({ resolution, path }: Visit): Notice[] {
  if (resolution.kind === 'record') {
    const { written, defaults, reader } = resolution
    const list = (message: string, names: string[]): Notice[] =>
      names.length > 0
        ? [{ level: 'info', message, examples: names.map((name) => [...path, name].join('.')) }]
        : []
    return [
      ...list(
        'Fields that the reader schema does not have are left out.',
        written.filter(({ target }) => !target).map(({ field }) => field.originalName),
      ),
      ...list(
        "Fields that a file does not have get the reader schema's defaults.",
        defaults.map(({ index }) => reader.fields[index].originalName),
      ),
    ]
  }
  if (resolution.kind === 'enum') {
    const { writer, reader, places } = resolution
    const replaced = writer.symbols.filter(
      (symbol, at) => places[at] >= 0 && reader.symbols[places[at]] !== symbol,
    )
    if (replaced.length === 0) return []
    return [
      noticeAt(
        path,
        'warning',
        `is read as the default, ${reader.default}, where it is ${replaced.join(' or ')}.`,
      ),
    ]
  }
  if (resolution.kind !== 'scalar') return []
  const promotion = `${resolution.writer.kind} as ${resolution.reader.kind}`
  if (!['int as float', 'long as float', 'long as double'].includes(promotion)) return []
  const exact = 2 ** (resolution.reader.kind === 'float' ? 24 : 53)
  return [
    noticeAt(path, 'warning', `is read from ${promotion}, which rounds numbers past ${formatCount(exact)}.`),
  ]
}

/** Refuses what no row could get past. A branch or a symbol that does not fit fails only where it occurs. */
export function checkReaderSchema(name: string, writer: AvroType, reader: AvroType): Notice[] {
  const parts = partsOf(resolveSchemas(writer, reader))
  const reasons = parts
    .filter((part) => !part.isConditional && part.resolution.kind !== 'enum')
    .flatMap((part) => mismatchesOf(part.resolution, part.path, FILE_AND_READER))
  if (reasons.length > 0) throw doesNotFit(name, reasons.slice(0, REASONS_SHOWN).join(' '))
  return parts.flatMap(noticesOf)
}
