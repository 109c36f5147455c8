import { posix } from 'node:path'
import { SluiceError } from '../../../contract/errors.ts'
import type { Entry } from '../../bytes/archives/archive.ts'
import { decoded } from '../../bytes/codecs/codec.ts'
import { asDamage, damaged, memberLabel } from '../../bytes/faults.ts'
import { closingOnFailure, peek } from '../../bytes/reading.ts'
import type { OpenSource } from '../../bytes/stream.ts'
import { readRest } from '../../bytes/whole.ts'
import { isScannable, statedEncoding, toUtf8 } from '../../text/encoding.ts'
import type { Pool } from '../../threads/pool.ts'

/** Of the parts that are read whole: the list of sheets, and the styles. */
const MAX_PART_BYTES = 128 << 20

/** Names have no prefix. */
export interface Element {
  name: string
  parent: string
  attributes: Partial<Record<string, string>>
}

export interface Relationship {
  id: string
  /** The last word of its type, which the strict and the usual kind of workbook share. */
  type: string
  part: string
}

const unprefixed = (name: string): string => name.slice(name.indexOf(':') + 1)

/** The files in a workbook's zip. Their names match in any letter case. */
export class Parts {
  private readonly path: string
  private readonly entries: Map<string, Entry>
  private readonly pool: Pool

  constructor(path: string, entries: Entry[], pool: Pool) {
    this.path = path
    this.entries = new Map(entries.map((entry) => [entry.name.toLowerCase(), entry]))
    this.pool = pool
  }

  entry(part: string): Entry {
    const entry = this.entries.get(part.toLowerCase())
    if (!entry) throw damaged(this.path, 'in its list of parts', `${part} is missing`)
    return entry
  }

  /** Gives UTF-8. */
  async open(part: string): Promise<OpenSource> {
    const label = memberLabel(this.path, part)
    const raw = await this.entry(part).open(label)
    return closingOnFailure(raw, async () => {
      const [start, stream] = await peek(raw, 4)
      const { name } = statedEncoding(start)
      return name && !isScannable(name) ? decoded(stream, toUtf8(name), label, this.pool) : stream
    })
  }

  async text(part: string): Promise<string> {
    const stream = await this.open(part)
    const fits = this.entry(part).bytes <= MAX_PART_BYTES
    const bytes = await (fits ? readRest(stream, MAX_PART_BYTES) : Promise.resolve(null)).finally(
      stream.close,
    )
    if (bytes) return bytes.toString()
    const label = memberLabel(this.path, part)
    throw new SluiceError('limit', `${label} is past the limit of ${MAX_PART_BYTES >> 20} MB.`)
  }

  /** Those of a part's elements that have one of the names, in order. */
  async elements(part: string, names: string[]): Promise<Element[]> {
    const parser = (await import('sax')).parser(true)
    const found: Element[] = []
    const open: string[] = []
    parser.onerror = (error) => {
      const [reason] = error.message.split('\n')
      throw asDamage(new Error(reason), this.path, `on line ${parser.line + 1} of ${part}`)
    }
    parser.onopentag = (tag) => {
      const name = unprefixed(tag.name)
      if (names.includes(name)) {
        const attributes = Object.entries(tag.attributes).map(([key, value]) => [unprefixed(key), value])
        found.push({ name, parent: open.at(-1) ?? '', attributes: Object.fromEntries(attributes) })
      }
      open.push(name)
    }
    parser.onclosetag = () => void open.pop()
    parser.write(await this.text(part)).close()
    return found
  }

  /** The parts that one refers to. The empty name stands for the whole package. */
  async relationships(part: string): Promise<Relationship[]> {
    const folder = posix.dirname(part)
    const list = posix.join(folder, '_rels', `${posix.basename(part)}.rels`)
    if (!this.entries.has(list.toLowerCase())) return []
    return (await this.elements(list, ['Relationship'])).map(
      ({ attributes: { Id = '', Type = '', Target = '' } }) => ({
        id: Id,
        type: posix.basename(Type),
        part: posix.resolve('/', folder, Target.replaceAll('\\', '/')).slice(1),
      }),
    )
  }
}
