import { isUtf8 } from 'node:buffer'
import type { Entry as ZipEntry, ZipFile } from 'yauzl'
import type { Unpackers } from '../unpackers.ts'
import { bzip2 } from '../bzip2/codec.ts'
import { type Codec, decoded } from '../codecs/codec.ts'
import { lzma, xz } from '../codecs/lzma.ts'
import { deflate } from '../codecs/zlib.ts'
import { zstd } from '../codecs/zstd.ts'
import { asDamage, atByte, damaged, unsupported } from '../faults.ts'
import { openFile } from '../file.ts'
import { closingOnFailure, hasSignature, take } from '../reading.ts'
import type { OpenSource } from '../stream.ts'
import { type Archive, type Entry, isLinkMode, memberOf } from './archive.ts'

// Numbers are from PKWARE's APPNOTE, section 4.4.
const STORED = 0
const LZMA = 14
const CODECS: Record<number, Codec> = { 8: deflate, 12: bzip2, 93: zstd, 95: xz }
const OTHER_METHODS: Record<number, string> = { 1: 'Shrink', 6: 'Implode', 9: 'Deflate64', 98: 'PPMd' }
const UTF8_NAME = 0x800
const UNIX_HOSTS = [3, 19]
/** A first member, an empty archive, and the first part of a split one. */
const SIGNATURES = ['PK\x03\x04', 'PK\x05\x06', 'PK\x07\x08']

async function openEntry(
  zipFile: ZipFile,
  entry: ZipEntry,
  path: string,
  label: string,
  pool: Unpackers,
): Promise<OpenSource> {
  const { compressionMethod: method, compressedSize, uncompressedSize: size } = entry
  if (entry.isEncrypted()) throw unsupported(label, 'encryption')
  if (method !== STORED && method !== LZMA && !CODECS[method]) {
    throw unsupported(label, `the zip method ${OTHER_METHODS[method] ?? method}`)
  }
  const { fileDataStart } = await zipFile
    .readLocalFileHeaderPromise(entry, { minimal: true })
    .catch((error) => {
      throw asDamage(error, path, atByte(entry.relativeOffsetOfLocalHeader))
    })
  const packed = await openFile(path, { start: fileDataStart, size: compressedSize })
  // LZMA's properties follow a version and their length.
  const codec =
    method === LZMA
      ? lzma((await closingOnFailure(packed, () => take(packed, 9))).subarray(4), size)
      : CODECS[method]
  const stream = codec && compressedSize > 0 ? decoded(packed, codec, label, pool) : packed
  async function finish(): Promise<void> {
    if ((await take(stream, 1)).length > 0)
      throw damaged(label, atByte(size), 'it is longer than its index says')
  }
  return memberOf(stream, {
    label,
    compression: ['zip', ...stream.compression],
    size,
    crc: entry.crc32,
    finish,
  })
}

function indexFault(error: Error, path: string): Error {
  if (error.message.startsWith('multi-disk')) return unsupported(path, 'a split into several zip volumes')
  if (error.message.startsWith('strong encryption')) return unsupported(path, 'encryption')
  return asDamage(error, path, 'in the zip index at its end')
}

export interface ZipIndex extends AsyncDisposable {
  /** Can be walked once. Its entries open until the index is disposed of. */
  entries(): AsyncGenerator<Entry>
}

export async function openZip(path: string, pool: Unpackers): Promise<ZipIndex> {
  const { default: yauzl } = await import('yauzl')
  // Left to decode names, the library refuses a whole archive over one `../`. Ours never become paths.
  const zipFile = await yauzl
    .openPromise(path, { decodeStrings: false, autoClose: false })
    .catch((error) => Promise.reject(indexFault(error, path)))
  return {
    async *entries() {
      try {
        for await (const entry of zipFile.eachEntry()) {
          // Many programs write UTF-8 names without saying so.
          const flags = entry.generalPurposeBitFlag | (isUtf8(entry.fileNameRaw) ? UTF8_NAME : 0)
          const name = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false)
          const mode = UNIX_HOSTS.includes(entry.versionMadeBy >> 8) ? entry.externalFileAttributes >>> 16 : 0
          if (name.endsWith('/') || isLinkMode(mode)) continue
          yield {
            name,
            bytes: entry.uncompressedSize,
            open: (label) => openEntry(zipFile, entry, path, label, pool),
          }
        }
      } catch (error) {
        throw indexFault(error as Error, path)
      }
    },
    [Symbol.asyncDispose]: () => new Promise((resolve) => zipFile.once('close', resolve).close()),
  }
}

export const zip: Archive = {
  name: 'zip',
  seeks: true,
  recognise: (head) => SIGNATURES.some((signature) => hasSignature(head, signature)),
  async *entries(path, pool) {
    await using index = await openZip(path, pool)
    yield* index.entries()
  },
}
