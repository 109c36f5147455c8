import type { Member } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Source } from '../../contract/recipe.ts'
import type { Unpackers } from './unpackers.ts'
import type { Archive } from './archives/archive.ts'
import { membersAmong, withoutDotFolder } from './archives/members.ts'
import { sevenZip } from './archives/seven-zip.ts'
import { compoundFile, isWorkbook, openDocument, workbook } from './archives/spreadsheets.ts'
import { tar } from './archives/tar.ts'
import { zip } from './archives/zip.ts'
import { type Codec, decoded } from './codecs/codec.ts'
import { recogniseCodec } from './codecs/recognise.ts'
import { memberLabel, unsupported } from './faults.ts'
import { openFile } from './file.ts'
import { closingOnFailure, peek } from './reading.ts'
import type { OpenSource } from './stream.ts'
import { firstFew } from '../text/words.ts'

/** tar is first, as it starts with a file's name, which may look like any signature. */
const ARCHIVES = [tar, workbook, openDocument, zip, sevenZip, compoundFile]
const HEAD_BYTES = 512
/** A gzip file can be made to hold itself. */
const MAX_LAYERS = 8
const MAX_NAMES_SHOWN = 50

interface Unwrapped {
  stream: OpenSource
  /** What `stream` holds, if it is an archive. */
  archive?: Archive
}

/** The archive or codec that some bytes start as. */
export function outerLayerOf(bytes: Buffer): Archive | Codec | undefined {
  const head = bytes.subarray(0, HEAD_BYTES)
  return ARCHIVES.find((candidate) => candidate.recognise(head)) ?? recogniseCodec(head)
}

const titleOf = ({ name, title }: Archive): string => title ?? `a ${name} archive`

/** Takes off codecs until something else shows. */
function unwrap(outer: OpenSource, name: string, pool: Unpackers): Promise<Unwrapped> {
  return closingOnFailure(outer, async () => {
    const [head, stream] = await peek(outer, HEAD_BYTES)
    const layer = outerLayerOf(head)
    const [archive, codec] = layer && 'entries' in layer ? [layer] : [undefined, layer]
    if (archive?.seeks && stream.compression.length > 0) {
      throw unsupported(name, `${titleOf(archive)} inside ${stream.compression.join(' and ')}`)
    }
    if (archive === workbook && !(await isWorkbook(name, pool))) return { stream, archive: zip }
    if (!codec) return { stream, archive }
    if (stream.compression.length >= MAX_LAYERS) {
      throw new SluiceError(
        'limit',
        `${name} has more than the limit of ${MAX_LAYERS} layers of compression.`,
      )
    }
    return unwrap(decoded(stream, codec, name, pool), name, pool)
  })
}

async function listAndClose(
  archive: Archive,
  path: string,
  pool: Unpackers,
  stream: OpenSource,
): Promise<Member[]> {
  try {
    const entries = membersAmong(archive.entries(path, pool, stream))
    return await Array.fromAsync(entries, ({ name, bytes }) => ({ name, bytes }))
  } finally {
    await stream.close()
  }
}

const showNames = (names: string[]): string => firstFew(names, MAX_NAMES_SHOWN) || 'no files'

function onlyMember({ memberNoun }: Archive, path: string, members: Member[]): string {
  const names = members.map(({ name }) => name)
  if (names.length === 1) return names[0]
  if (names.length === 0) {
    const message = memberNoun
      ? `Every ${memberNoun} of ${path} is empty.`
      : `The archive ${path} holds no files.`
    throw new SluiceError('not-found', message)
  }
  throw new SluiceError(
    'usage',
    `${path} holds ${names.length} ${memberNoun ?? 'file'}s: ${showNames(names)}.`,
    {
      advice: memberNoun ? `Name the ${memberNoun} to read, as the member.` : 'Name the member to read.',
    },
  )
}

async function openMember(
  archive: Archive,
  { path, member }: Source & { member: string },
  pool: Unpackers,
  outer: OpenSource,
): Promise<OpenSource> {
  const label = memberLabel(path, member)
  const others = []
  for await (const entry of membersAmong(archive.entries(path, pool, outer))) {
    if (entry.name !== withoutDotFolder(member)) {
      others.push(entry.name)
      continue
    }
    const inner = await unwrap(await entry.open(label), label, pool)
    if (archive.seeks) await outer.close()
    if (!inner.archive) return inner.stream
    await inner.stream.close()
    throw unsupported(label, `${titleOf(inner.archive)} inside ${archive.name}`)
  }
  const wanted = archive.memberNoun
    ? `${archive.memberNoun} "${member}" with anything in it`
    : `member "${member}"`
  throw new SluiceError('not-found', `${path} has no ${wanted}. It holds ${showNames(others)}.`)
}

/** Opens a file or a member of an archive, and takes off every layer, each recognised by its content. */
export async function openSource({ path, member }: Source, pool: Unpackers): Promise<OpenSource> {
  const { stream, archive } = await unwrap(await openFile(path), path, pool)
  if (archive && member === undefined) {
    return openSource(
      { path, member: onlyMember(archive, path, await listAndClose(archive, path, pool, stream)) },
      pool,
    )
  }
  if (member === undefined) return stream
  return closingOnFailure(stream, async () => {
    if (!archive)
      throw new SluiceError('not-found', `${path} is not an archive, so it has no member "${member}".`)
    return openMember(archive, { path, member }, pool, stream)
  })
}

/** Null for a file that is not an archive. A tar inside a codec has no index, so it is decoded to its end. */
export async function listMembers(path: string, pool: Unpackers): Promise<Member[] | null> {
  const { stream, archive } = await unwrap(await openFile(path), path, pool)
  if (archive) return listAndClose(archive, path, pool, stream)
  await stream.close()
  return null
}
