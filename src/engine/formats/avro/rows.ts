import { allFields, type Field } from '../../../contract/data-type.ts'
import { type Batch, newValues } from '../../vectors/vector.ts'
import { BATCH_BYTES, BATCH_ROWS } from '../typed-format.ts'
import { Column } from '../../vectors/column.ts'
import type { Cursor } from './cursor.ts'
import { runSteps } from './decode.ts'
import { parseReaderSchema } from './reader-schema.ts'
import { resolveSchemas } from './resolve.ts'
import { parseSchemaText, takesNoBytes } from './schema.ts'
import { RECORD, type Step, stepOf } from './steps.ts'
import { hasColumns, tableOf } from './table-types.ts'

/** A batch's memory is measured after so many rows, or so many bytes of them. */
const BURST_ROWS = 1024
const BURST_BYTES = 1 << 18

export interface Schemas {
  schemaText: string
  readerSchema?: string
}

/** About what a row takes in vectors, without its text. */
export function rowBytes(fields: Field[]): number {
  return allFields(fields).reduce((sum, { type }) => sum + Math.max(4, newValues(type, 1).byteLength), 0)
}

/** Rows on their way into a batch. */
export class Rows {
  /** From the last slice. Were it dropped, V8 would drop the compiled decoder too, and the memory would be fresh. */
  private static spare: Rows | null = null

  count = 0
  readonly areEmpty: boolean
  private readonly schemas: Schemas
  private readonly mostRows: number
  private readonly table: Column
  private readonly steps: Step[]

  private constructor({ schemaText, readerSchema }: Schemas) {
    this.schemas = { schemaText, readerSchema }
    const writer = parseSchemaText(schemaText)
    const reader = readerSchema ? parseReaderSchema(readerSchema) : writer
    const { fields } = tableOf(reader)
    this.areEmpty = takesNoBytes(writer)
    this.table = new Column({ kind: 'struct', fields }, [])
    const step = stepOf(
      resolveSchemas(writer, reader),
      hasColumns(reader) ? this.table : this.table.children[0],
    )
    this.steps = hasColumns(reader) && step.op === RECORD ? step.steps : [step]
    this.mostRows = Math.min(BATCH_ROWS, Math.ceil(BATCH_BYTES / rowBytes(fields)))
  }

  static take(schemas: Schemas, expected: number): Rows {
    const { schemaText, readerSchema } = Rows.spare?.schemas ?? {}
    const isSame = schemaText === schemas.schemaText && readerSchema === schemas.readerSchema
    const rows = isSame ? Rows.spare! : new Rows(schemas)
    Rows.spare = null
    const likely = Math.min(expected, rows.mostRows)
    for (const column of rows.table.children)
      if (column.capacity < likely) column.expect(Math.ceil(1.1 * likely))
    return rows
  }

  putBack(): void {
    this.clear()
    Rows.spare = this
  }

  /** Reads at least one row and at most `most`, and gives how many. */
  read(input: Cursor, most: number): number {
    const { steps, count } = this
    const stopRow = Math.min(count + Math.min(most, BURST_ROWS), BATCH_ROWS)
    const stopByte = input.at + BURST_BYTES
    for (; this.count < stopRow && input.at < stopByte; this.count++) runSteps(steps, input)
    return this.count - count
  }

  /** Gives a function that forgets the rows read since. */
  mark(): () => void {
    const [{ count }, goBack] = [this, this.table.mark()]
    return () => {
      this.count = count
      goBack()
    }
  }

  isFull(): boolean {
    return this.count === BATCH_ROWS || this.table.size() >= BATCH_BYTES
  }

  toBatch(): Batch {
    return { rowCount: this.count, columns: this.table.children.map((column) => column.toVector()) }
  }

  clear(): void {
    this.count = 0
    this.table.clear()
  }
}
