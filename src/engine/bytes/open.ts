import type { Member } from '../../contract/dataset.ts'
import type { Source } from '../../contract/recipe.ts'
import type { Pool } from '../threads/pool.ts'
import { decoded } from './codecs/codec.ts'
import { gzip } from './codecs/zlib.ts'
import { openFile } from './file.ts'
import { closingOnFailure, hasSignature, peek } from './reading.ts'
import type { OpenSource } from './stream.ts'

export async function openSource(source: Source, pool: Pool): Promise<OpenSource> {
  const file = await openFile(source.path)
  const [head, stream] = await closingOnFailure(file, () => peek(file, 512))
  return hasSignature(head, '\x1f\x8b\x08') ? decoded(stream, gzip, source.path, pool) : stream
}

export async function listMembers(_path: string, _pool: Pool): Promise<Member[] | null> {
  return null
}
