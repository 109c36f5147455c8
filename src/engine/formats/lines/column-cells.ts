import type { DataType } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { appendAscii } from '../../text/append.ts'
import { Sink } from '../../text/sink.ts'
import type { Spell } from '../../vectors/spell.ts'
import { isText, NO_VALUES, type Vector, viewOf } from '../../vectors/vector.ts'
import type { FlatPage } from '../parquet/read-flat.ts'
import type { LineStyle } from './styles.ts'

/** The kinds of value that have a quick way into a line. */
const OTHER = 0
export const TEXT = 1
export const DOUBLE = 2
export const LONG = 3

/** Cells are copied as floats, 8 bytes at a time, and long ones at least this many. UTF-8 never reads as a NaN. */
export const LEAST_COPY = 24
/** Values are spelled ahead if each is used this often. */
const USES_TO_REMEMBER = 32
const NO_INTS = new Int32Array(0)

const spelled = new Sink()

function kindOf(type: DataType): number {
  if (type.kind === 'text') return TEXT
  if (type.kind === 'float' && type.bits === 64) return DOUBLE
  return type.kind === 'integer' && type.bits === 64 ? LONG : OTHER
}

/** A column's page at hand. A *cell* is a value with its key or delimiter; those that repeat are spelled only once. */
export class ColumnCells {
  /** As in `FlatPage`. Those from `next` on are still to be written. */
  entries: Int32Array = NO_INTS
  next = 0
  /** The lead alone, then the cell of each entry up to `known`. Each starts at a multiple of 8, and zeros follow it. */
  cells = viewOf(NO_VALUES)
  /** The start and the length of each of those. */
  bounds = NO_INTS
  known = 0
  readonly kind: number
  values = viewOf(NO_VALUES)
  offsets: Int32Array = NO_INTS

  private vector: Vector | null = null
  private spell: Spell = () => {}
  private readonly sink = new Sink(Buffer.allocUnsafeSlow(256))
  private readonly name: string
  private readonly lead: Buffer
  private readonly type: DataType
  private readonly style: LineStyle
  private readonly pages: Iterator<FlatPage>

  constructor(name: string, type: DataType, isFirst: boolean, style: LineStyle, pages: Iterator<FlatPage>) {
    this.kind = kindOf(type)
    this.name = name
    this.lead = Buffer.from(style.lead(name, isFirst))
    this.style = style
    this.type = type
    this.pages = pages
  }

  /** Turns the page if need be, and gives the number of rows that are left on it. */
  rowsAtHand(): number {
    if (this.next < this.entries.length) return this.entries.length - this.next
    const { done, value: page } = this.pages.next()
    if (done) return 0
    if (page.values !== this.vector) this.take(page)
    this.next = 0
    return (this.entries = page.entries).length
  }

  /** Any value as the line holds it, valid until the next call. */
  textOf(index: number): Sink {
    spelled.length = 0
    this.spell(index)
    return spelled
  }

  private take({ values: vector, reach }: FlatPage): void {
    const { type, sink, style } = this
    if (type.kind === 'text' && !isText(vector))
      throw new SluiceError('damaged', `The column ${this.name} holds bytes that are not UTF-8.`)
    this.vector = vector
    this.values = viewOf(vector.values)
    this.offsets = vector.offsets ?? NO_INTS
    this.spell = style.speller(type, vector, spelled)
    this.known = vector.length * USES_TO_REMEMBER <= reach ? vector.length : 0
    this.bounds = new Int32Array(2 * (this.known + 2))
    sink.length = 0
    sink.append(this.lead)
    this.endCell(0, 0)
    this.addCell(1, () => appendAscii(sink, style.missing))
    this.addValues(style.speller(type, vector, sink))
    sink.append(new Uint8Array(LEAST_COPY))
    this.cells = sink.view
  }

  private addValues(spell: Spell): void {
    for (let index = 0; index < this.known; index++) this.addCell(index + 2, spell)
  }

  private addCell(place: number, spell: Spell): void {
    const { sink } = this
    const start = sink.length
    sink.copy(sink.view, 0, this.lead.length)
    spell(place - 2)
    this.endCell(place, start)
  }

  private endCell(place: number, start: number): void {
    const { sink, bounds } = this
    bounds[2 * place] = start
    bounds[2 * place + 1] = sink.length - start
    sink.view.setFloat64(sink.length, 0)
    sink.length = (sink.length + 7) & ~7
  }
}
