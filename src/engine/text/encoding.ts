import { isAscii, isUtf8 } from 'node:buffer'
import type { Notice } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Codec } from '../bytes/codecs/codec.ts'
import { chunksOf } from '../bytes/reading.ts'
import { countByte, LF } from './search.ts'
import { formatCount, shortened } from './words.ts'

export type Decoder = InstanceType<typeof TextDecoder>

export interface Encoding {
  name: string
  notices: Notice[]
}

export const UTF8: Encoding = { name: 'utf-8', notices: [] }
const SAMPLE_BYTES = 1 << 16
/** Offered beside the detector's own runners-up. */
const COMMON = ['windows-1252', 'windows-1250', 'windows-1251', 'macintosh', 'shift_jis', 'gb18030']

/** It throws on bytes that the encoding lacks, where a default one would put in replacement characters. */
export function strictDecoder(encoding: string): Decoder {
  try {
    return new TextDecoder(encoding, { fatal: true })
  } catch {
    throw new SluiceError('unsupported', `Sluice does not know the encoding “${encoding}”.`, {
      advice: 'Choose another, such as utf-8 or windows-1252.',
    })
  }
}

/** Turns a decoder's complaint into ours, and leaves other errors alone. */
export function explainDecoding(error: unknown, encoding: string, line?: number): unknown {
  if ((error as { code?: string }).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') return error
  const where = line ? `Line ${formatCount(line)}` : 'It'
  return new SluiceError('damaged', `${where} holds bytes that are not ${encoding}.`, {
    advice: 'Choose the encoding it was saved in.',
  })
}

/** In these every ASCII byte is that character, so they are scanned as they are and only distinct values are decoded. */
export function isScannable(encoding: string): boolean {
  return /^(utf-8|windows-(125|874)|iso-8859|koi8|macintosh|x-mac|ibm866)/.test(encoding)
}

function nonAsciiLines(bytes: Buffer): Buffer {
  const lines: string[] = []
  let length = 0
  // Lines are cut, since one may be the whole file.
  for (const [rest, start] of bytes
    .toString('latin1')
    .matchAll(/[\x80-\xff](?<=([^\r\n]{1,200}))[^\r\n]*/g)) {
    lines.push(start + rest.slice(1, SAMPLE_BYTES))
    if ((length += lines.at(-1)!.length) > SAMPLE_BYTES) break
  }
  return Buffer.from(lines.join('\n'), 'latin1')
}

function decoded(sample: Buffer, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(sample, { stream: true })
  } catch {
    return undefined
  }
}

function affectedValues(text: string): string[] {
  const values = text.split(/[\n,;\t|"<>]/).filter((value) => /\P{ASCII}/u.test(value))
  return [...new Set(values)]
    .slice(0, 4)
    .map((value) => shortened(value.slice(Math.max(0, value.search(/\P{ASCII}/u) - 20)).trim(), 50))
}

export function isCodePage(encoding: string): boolean {
  return !encoding.startsWith('utf-')
}

/**
 * Names the encoding of some of a file's text. Null while it is all ASCII, which settles nothing. `codePage` stands in
 * for a guess.
 */
export async function findEncoding(
  bytes: Buffer,
  endsCleanly: boolean,
  codePage?: Encoding,
): Promise<Encoding | null> {
  if (isAscii(bytes)) return null
  // A piece may end inside a character, so what follows its last ASCII byte is not judged.
  const judged = endsCleanly ? bytes : bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1)
  if (isUtf8(judged)) return isAscii(judged) ? null : UTF8
  const sample = nonAsciiLines(bytes)
  const { analyse } = await import('chardet')
  const matches = analyse(sample)
  // Over 10 means ten valid sequences to each bad one: UTF-8 with damage, which a code page would accept and garble.
  if (matches.some(({ name, confidence }) => name === 'UTF-8' && confidence > 10)) return UTF8
  if (codePage) return codePage
  const guesses = matches.map(({ name }) => name).filter((name) => !/^(UTF|ASCII|ISO-2022)/.test(name))
  const readable = [...guesses.slice(0, 3), ...COMMON].filter((name) => decoded(sample, name) !== undefined)
  const [name, ...others] = new Set(readable.map((label) => new TextDecoder(label).encoding))

  const preview = (encoding: string): string[] => affectedValues(decoded(sample, encoding)!)
  const choices = [name, ...others]
    .map((encoding) => ({
      label: encoding === name ? `Keep ${name}` : encoding,
      change: { encoding },
      preview: preview(encoding),
    }))
    .filter(
      (choice, index, all) =>
        all.findIndex((other) => String(other.preview) === String(choice.preview)) === index,
    )
  const message = `The text is not UTF-8. It is read as ${name}, which is a guess.`
  return { name, notices: [{ level: 'warning', message, examples: preview(name), choices }] }
}

/** The encoding that a file states, by a byte-order mark or an XML declaration, and the length of the mark. */
export function statedEncoding(head: Buffer): { name: string | null; markBytes: number } {
  const start = head.toString('latin1', 0, 200)
  if (start.startsWith('\xef\xbb\xbf')) return { name: null, markBytes: 3 }
  if (start.startsWith('\xff\xfe'))
    return { name: start.startsWith('\0\0', 2) ? 'utf-32' : 'utf-16le', markBytes: 0 }
  if (start.startsWith('\xfe\xff')) return { name: 'utf-16be', markBytes: 0 }
  // Programs declare Unicode by habit, whatever they then write, so only other declarations are believed.
  return {
    name: /^<\?xml[^>]*encoding\s*=\s*["'](?!utf|(?:us-)?ascii)([\w-]+)/i.exec(start)?.[1] ?? null,
    markBytes: 0,
  }
}

/** For the encodings that are not scannable. */
export function toUtf8(encoding: string): Codec {
  return {
    name: encoding,
    async *decode(input, decoding) {
      const decoder = strictDecoder(encoding)
      let [line, unread]: [number, Buffer] = [1, Buffer.alloc(0)]
      try {
        for await (unread of chunksOf(input, 1 << 18)) {
          const text = Buffer.from(decoder.decode(unread, { stream: true }))
          line += countByte(text, 0, text.length, LF)
          yield text
          decoding.consumed += unread.length
        }
        unread = Buffer.alloc(0)
        yield Buffer.from(decoder.decode())
      } catch (error) {
        // The piece may start within a character, which is not the fault.
        const [sound] = new TextDecoder(encoding).decode(unread).split(/(?<!^)\ufffd/)
        throw explainDecoding(error, encoding, line + sound.split('\n').length - 1)
      }
    },
  }
}
