import { SluiceError } from '../../../contract/errors.ts'
import type { Parts } from '../../formats/xlsx/parts.ts'
import type { Unpackers } from '../unpackers.ts'
import { hasSignature, take } from '../reading.ts'
import type { Archive } from './archive.ts'
import { openZip, type ZipIndex } from './zip.ts'

/** Where a zip has the name of its first member. */
const FIRST_NAME = 30
const OFFICE_PART = /^(\[Content_Types\]|\[trash\]|(_rels|docProps|docMetadata|customXml|customUI|xl)[/\\])/i
const SAVE_AS_XLSX = 'Save it as .xlsx or CSV, and open that.'

function refusal(path: string, what: string, advice = SAVE_AS_XLSX): SluiceError {
  return new SluiceError('unsupported', `${path} is ${what}, which Sluice does not read.`, { advice })
}

async function partsOf(index: ZipIndex, path: string, pool: Unpackers): Promise<[Parts, main: string]> {
  const { Parts } = await import('../../formats/xlsx/parts.ts')
  const parts = new Parts(path, await Array.fromAsync(index.entries()), pool)
  return [parts, (await parts.relationships('')).find(({ type }) => type === 'officeDocument')?.part ?? '']
}

/** Other Office documents, and a few plain zips, start as a workbook does. */
export async function isWorkbook(path: string, pool: Unpackers): Promise<boolean> {
  await using index = await openZip(path, pool)
  const [, main] = await partsOf(index, path, pool)
  return /^xl\/|workbook[^/]*$/i.test(main)
}

/** An Excel workbook, whose members are its sheets as delimited text. */
export const workbook: Archive = {
  name: 'xlsx',
  title: 'an Excel workbook',
  memberNoun: 'sheet',
  seeks: true,
  recognise: (head) =>
    hasSignature(head, 'PK\x03\x04') && OFFICE_PART.test(head.toString('latin1', FIRST_NAME)),
  async *entries(path, pool) {
    await using index = await openZip(path, pool)
    const [parts, main] = await partsOf(index, path, pool)
    if (/\.bin$/i.test(main)) throw refusal(path, 'a binary Excel workbook (.xlsb)')
    yield* (await import('../../formats/xlsx/workbook.ts')).sheetsOf(parts, main, path, pool)
  },
}

/** The container of Office files before 2007, and of encrypted ones since. Its directory tells which ([MS-CFB], 2.2). */
export const compoundFile: Archive = {
  name: 'xls',
  title: 'an old or encrypted Office file',
  seeks: true,
  recognise: (head) => hasSignature(head, '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1') && head.length >= 512,
  // eslint-disable-next-line require-yield
  async *entries(path, _pool, stream) {
    const header = await take(stream, 512)
    const sectorBytes = header.readUInt16LE(30) === 12 ? 4096 : 512
    await stream.skip((header.readUInt32LE(48) + 1) * sectorBytes - header.length)
    const names = (await take(stream, 8192)).toString('utf16le')
    if (/EncryptedPackage|EncryptionInfo|DataSpaces/.test(names))
      throw refusal(
        path,
        'an encrypted workbook or document',
        'Save a copy without a password, and open that.',
      )
    throw refusal(
      path,
      /book\0/i.test(names) ? 'an Excel 97–2003 workbook (.xls)' : 'an old Office file, such as .xls',
    )
  },
}

/** A zip whose first member, stored as it is, names its kind. Listing its parts would only puzzle. */
export const openDocument: Archive = {
  name: 'ods',
  title: 'an OpenDocument spreadsheet',
  seeks: true,
  recognise: (head) =>
    hasSignature(head, 'mimetypeapplication/vnd.oasis.opendocument.spreadsheet', FIRST_NAME),
  entries(path) {
    throw refusal(path, 'an OpenDocument spreadsheet (.ods)')
  },
}
