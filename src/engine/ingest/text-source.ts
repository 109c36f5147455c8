import type { Layout } from '../../contract/dataset.ts'
import { type Failure, SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { decoded } from '../bytes/codecs/codec.ts'
import { closingOnFailure, peek } from '../bytes/reading.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { typedFormatOf } from '../formats/recognise.ts'
import { TEXT_FORMATS, type TextFormatName } from '../formats/table.ts'
import type { Earlier, Head, Probe } from '../formats/text-format.ts'
import {
  type Encoding,
  findEncoding,
  isScannable,
  statedEncoding,
  strictDecoder,
  toUtf8,
  UTF8,
} from '../text/encoding.ts'
import { withoutEndMark, withTail } from '../text/file-end.ts'
import { copyPadded, countByte, isSpace } from '../text/search.ts'
import type { Unpackers } from '../bytes/unpackers.ts'
import type { FileReading } from './lot.ts'
import { formatCount } from '../text/words.ts'

const HEAD_BYTES = 1 << 18

/** One more than a shorter stream holds, which shows it to be complete. */
const headBytesOf = ({ size }: OpenSource): number => Math.min(HEAD_BYTES, (size ?? Infinity) + 1)

/** Formats that must not be mistaken for delimited text, by how they start. */
const OTHER_FORMATS: [RegExp, string][] = [
  [/^SQLite format 3\0/, 'an SQLite database'],
  [/^%PDF-/, 'PDF'],
]

/** A source of text, probed, with its stream at the first record. */
export interface TextSource {
  name: string
  format: TextFormatName
  probe: Probe<unknown>
  head: Head
  stream: OpenSource
  firstLine: number
  compression: string[]
  /** Null while only ASCII has been seen. */
  encoding: Encoding | null
}

export function recordLimit(line: number): SluiceError {
  return new SluiceError(
    'limit',
    `The record on line ${formatCount(line)} is past the limit of ${LIMITS.recordBytes / 2 ** 20} MB.`,
    {
      advice: 'Check for a quote that is never closed. For XML or JSON, choose a record path further down.',
    },
  )
}

/** The encoding of the bytes that scanners get. */
export function scannedEncoding({ encoding }: Pick<TextSource, 'encoding'>): string {
  return encoding && isScannable(encoding.name) ? encoding.name : UTF8.name
}

export function layoutOf({ format, compression, probe, encoding }: TextSource): Layout {
  return {
    format,
    compression,
    settings: { encoding: (encoding ?? UTF8).name, ...probe.settings },
    recordPaths: probe.recordPaths,
    dump: probe.dump,
  }
}

export function readingOf(source: TextSource): FileReading {
  const { format, encoding, probe } = source
  return {
    layout: { ...layoutOf(source), format },
    notices: [...(encoding?.notices ?? []), ...probe.notices],
    encoding,
    dotIsDecimal: probe.dotIsDecimal,
    textColumns: probe.textColumns,
  }
}

export function isBlank({ head }: TextSource): boolean {
  return head.complete && head.bytes.every(isSpace)
}

/** The ways to read the start as UTF-16 that give lines of text. */
function utf16Choices(start: Buffer): Failure['choices'] {
  return ['utf-16le', 'utf-16be']
    .filter((encoding) => /^[^\0]*\n[^\0]*$/.test(new TextDecoder(encoding).decode(start.subarray(0, 4096))))
    .map((encoding) => ({ label: `Read as ${encoding.toUpperCase()}`, change: { encoding } }))
}

function refuseOtherFormats(start: Buffer): void {
  if (typedFormatOf(start)) {
    throw new SluiceError('usage', 'It declares its types, so it cannot be merged with text.', {
      advice: 'Convert the text to Parquet first.',
    })
  }
  const text = start.toString('latin1', 0, 4096)
  const other = OTHER_FORMATS.find(([pattern]) => pattern.test(text))?.[1]
  const advice = 'Sluice reads delimited text, XML, JSON, Excel, Parquet, Avro, ORC, Arrow and SequenceFiles.'
  if (other) throw new SluiceError('unsupported', `It is ${other}.`, { advice })
  const controls: number[] = []
  for (let at = 0; at < text.length; at++) {
    const byte = start[at]
    if (byte < 0x1a && (byte < 0x09 || (byte > 0x0d && byte !== 0x14))) controls.push(byte)
  }
  const isSeparator = controls.every((byte) => byte === 0x01)
  if (controls.length > 8 && controls.length * 50 > text.length && !isSeparator) {
    throw new SluiceError('unsupported', 'It is not text.', {
      advice: `${advice} If it is UTF-16 with no byte-order mark, choose that encoding.`,
      choices: utf16Choices(start),
    })
  }
}

async function decodedStream(
  raw: OpenSource,
  name: string,
  options: ReadOptions,
  pool: Unpackers,
  codePage?: Encoding,
): Promise<[OpenSource, Encoding | null]> {
  const [start, stream] = await peek(raw, headBytesOf(raw))
  const stated = statedEncoding(start)
  const isKnownText = stated.name || options.delimiter || /^utf-?16/i.test(options.encoding ?? '')
  if (!isKnownText) refuseOtherFormats(start.subarray(stated.markBytes))
  const label = (!raw.sheetNotices && options.encoding) || stated.name
  const encoding = label
    ? { name: strictDecoder(label).encoding, notices: [] }
    : await findEncoding(start.subarray(stated.markBytes), start.length < HEAD_BYTES, codePage)
  await stream.skip(stated.markBytes)
  return [
    encoding && !isScannable(encoding.name) ? decoded(stream, toUtf8(encoding.name), name, pool) : stream,
    encoding,
  ]
}

/** Takes over `raw`. A file that starts with ASCII is given `lateEncoding`, if an earlier attempt found one. */
export function probeText(
  raw: OpenSource,
  name: string,
  options: ReadOptions,
  pool: Unpackers,
  earlier: Earlier,
  lateEncoding?: Encoding,
): Promise<TextSource> {
  return closingOnFailure(raw, async () => {
    const [text, found] = await decodedStream(
      raw,
      name,
      { ...options, encoding: lateEncoding?.name ?? options.encoding },
      pool,
      earlier.codePage,
    )
    const encoding = lateEncoding ?? found
    const decoder = new TextDecoder(scannedEncoding({ encoding }), { ignoreBOM: true })
    for (
      let size = headBytesOf(text), rest = withoutEndMark(text);
      size <= 2 * LIMITS.recordBytes;
      size *= 4
    ) {
      const [start, stream] = await peek(rest, size)
      rest = stream
      const head: Head = {
        ...copyPadded(start),
        name,
        complete: start.length < size,
        sheetNotices: raw.sheetNotices,
        decode: (bytes) => decoder.decode(bytes),
      }
      const opening = head.decode(start.subarray(0, 4096))
      const format =
        options.delimiter || raw.sheetNotices
          ? 'delimited'
          : (Object.keys(TEXT_FORMATS) as TextFormatName[]).find((key) =>
              TEXT_FORMATS[key].recognise(opening),
            )!
      const probe = await TEXT_FORMATS[format].probe(head, options, earlier)
      if (!probe) continue
      await stream.skip(probe.dataStart)
      const firstLine = 1 + countByte(head.bytes, 0, probe.dataStart, probe.lineEnd)
      const { describeTail, rewrite, notices } = probe
      const watched = describeTail ? withTail(stream, (tail) => notices.push(...describeTail(tail))) : stream
      const records = rewrite ? { ...decoded(watched, rewrite, name, pool), size: stream.size } : watched
      return { name, format, probe, head, stream: records, firstLine, compression: raw.compression, encoding }
    }
    throw recordLimit(1)
  })
}
