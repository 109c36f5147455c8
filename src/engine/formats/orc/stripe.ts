import { asDamage, atByte } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { Input } from './input.ts'
import { ENCODINGS, STREAM, type StreamKind, STRIPE_FOOTER } from './messages.ts'
import { decode } from './protobuf.ts'
import type { IntegerStream } from './read-integers.ts'
import { OutOfRoom } from './room.ts'
import type { Column } from './schema.ts'
import type { FileTraits, Stripe } from './tail.ts'

/** For each column, by its id: where its streams stand at some row. */
export type Positions = Partial<Record<StreamKind, number[]>>[]

const READ_KINDS = new Set<number>(Object.values(STREAM))

interface StoredColumn {
  encoding: (typeof ENCODINGS)[number]
  dictionarySize: number
  /** By their kind's number. */
  streams: Map<number, { start: number; length: number }>
}

/** A stripe's footer, and the way to its streams. */
export class StripeStreams {
  readonly file: SeekableFile
  readonly traits: FileTraits
  /** The writer's, if it says. */
  readonly zone: string | undefined
  /** All that were opened. */
  readonly inputs: Input[] = []
  private readonly stripe: Stripe
  private readonly columns: Map<number, StoredColumn>
  private readonly positions: Positions

  constructor(file: SeekableFile, traits: FileTraits, stripe: Stripe, positions: Positions = []) {
    this.file = file
    this.traits = traits
    this.stripe = stripe
    this.positions = positions
    const end = stripe.offset + stripe.indexLength + stripe.dataLength
    try {
      const footer = decode(STRIPE_FOOTER, new Input(file, traits, end, stripe.footerLength).whole())
      this.zone = footer.zone || undefined
      this.columns = new Map(
        footer.encodings.map(({ kind = 0, dictionarySize = 0 }, id) => [
          id,
          { encoding: ENCODINGS[kind], dictionarySize, streams: new Map() },
        ]),
      )
      let start = stripe.offset
      for (const { kind = 0, column = 0, length = 0 } of footer.streams) {
        const streams = this.columns.get(column)?.streams
        if (READ_KINDS.has(kind) && (!streams || streams.has(kind)))
          throw new Error('a stream is listed twice, or for no column')
        streams?.set(kind, { start, length })
        start += length
      }
      if (start > end) throw new Error('its streams are longer than the stripe')
    } catch (error) {
      throw asDamage(error, file.name, `in the footer of stripe ${stripe.number}, ${atByte(end)}`)
    }
  }

  /** Frees all that is about other columns, and the open streams. */
  keepOnly(ids: Set<number>): void {
    if (this.columns.size > ids.size)
      for (const id of this.columns.keys()) if (!ids.has(id)) this.columns.delete(id)
    this.inputs.length = 0
  }

  stored({ id }: Column): StoredColumn {
    const stored = this.columns.get(id)
    if (stored?.encoding) return stored
    throw asDamage(new Error('a column has no known encoding'), this.file.name, this.place({ id, path: [] }))
  }

  has(column: Column, kind: StreamKind): boolean {
    return this.stored(column).streams.has(STREAM[kind])
  }

  hasDictionary(column: Column): boolean {
    return this.stored(column).encoding.startsWith('DICTIONARY')
  }

  /** A stream that is left out is empty. */
  input(column: Column, kind: StreamKind): Input {
    const { start = 0, length = 0 } = this.stored(column).streams.get(STREAM[kind]) ?? {}
    const input = new Input(this.file, this.traits, start, length)
    const position = this.positions[column.id]?.[kind]
    if (position) input.seek(position)
    this.inputs.push(input)
    return input
  }

  integers(column: Column, kind: StreamKind, isSigned: boolean): IntegerStream {
    return {
      input: this.input(column, kind),
      isSigned,
      isVersion2: this.stored(column).encoding.endsWith('V2'),
    }
  }

  place({ id, path }: Pick<Column, 'id' | 'path'>): string {
    const streams = this.columns.get(id)?.streams
    const { start = this.stripe.offset } = streams?.get(STREAM.data) ?? streams?.get(STREAM.length) ?? {}
    const column = path.length > 0 ? ` in column “${path.join('.')}”,` : ''
    return `in stripe ${this.stripe.number},${column} which starts ${atByte(start)}`
  }

  /** Adds the place to what goes wrong. */
  within<Result>(column: Column, work: () => Result): Result {
    try {
      return work()
    } catch (error) {
      throw error instanceof OutOfRoom ? error : asDamage(error, this.file.name, this.place(column))
    }
  }
}
