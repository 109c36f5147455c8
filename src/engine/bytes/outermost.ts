import type { Source } from '../../contract/recipe.ts'
import type { Unpackers } from './unpackers.ts'
import { membersAmong } from './archives/members.ts'
import { tar } from './archives/tar.ts'
import { decoded } from './codecs/codec.ts'
import { recogniseCodec } from './codecs/recognise.ts'
import { openFile } from './file.ts'
import { openSource, outerLayerOf } from './open.ts'
import { peek } from './reading.ts'
import type { OpenSource } from './stream.ts'

const HEAD_BYTES = 512

/** A file with its outermost codec taken off, if it has one. */
export interface Outermost {
  stream: OpenSource
  packedBytes: number
  holds: 'content' | 'codec' | 'tar' | 'indexed archive'
}

function kindOf(head: Buffer): Outermost['holds'] {
  const layer = outerLayerOf(head)
  if (!layer) return 'content'
  return 'decode' in layer ? 'codec' : layer.seeks ? 'indexed archive' : 'tar'
}

/**
 * Looks at a file without listing it, which for a compressed tar would mean unpacking all of it. Unless `looksInside`,
 * a codec is taken to hold content, and is not started before it is read from.
 */
export async function withOutermost<Result>(
  path: string,
  pool: Unpackers,
  work: (outermost: Outermost) => Promise<Result>,
  looksInside = true,
): Promise<Result> {
  const file = await openFile(path)
  let stream: OpenSource = file
  let head: Buffer
  try {
    ;[head, stream] = await peek(stream, HEAD_BYTES)
    if (kindOf(head) === 'codec') {
      stream = decoded(stream, recogniseCodec(head)!, path, pool)
      if (!looksInside) return await work({ stream, packedBytes: file.size, holds: 'content' })
      ;[head, stream] = await peek(stream, HEAD_BYTES)
    }
    return await work({ stream, packedBytes: file.size, holds: kindOf(head) })
  } finally {
    await stream.close()
  }
}

/** Like `openSource`, for a reader who wants only the start: of a tar, it opens the first member. */
export async function openStart({ path, member }: Source, pool: Unpackers): Promise<OpenSource> {
  const firstInTar = async ({ stream, holds }: Outermost): Promise<string | undefined> => {
    if (holds === 'tar')
      for await (const { name } of membersAmong(tar.entries(path, pool, stream))) return name
    return undefined
  }
  return openSource({ path, member: member ?? (await withOutermost(path, pool, firstInTar)) }, pool)
}
