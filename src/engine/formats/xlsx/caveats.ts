import { type Caveat, childrenOf, type DataType, type Field } from '../../../contract/data-type.ts'
import { formatCount } from '../../text/words.ts'
import { EXCEL_DIGITS } from './number-text.ts'
import { CELL_CHARACTERS, SHEET_ROWS } from './grid.ts'

const changed = (message: string): Caveat => ({ level: 'changed', message })
const EARLY_DATES = changed('Dates before March 1900 or after 9999 are written as text.')
const FINE_TIMES = changed('Times finer than a millisecond are written as text, with every digit.')
const LONG_NUMBERS = changed(
  `Numbers of over ${EXCEL_DIGITS} digits are written as text, since Excel would round them.`,
)

function caveatsOf(type: DataType): (Caveat | false)[] {
  if (childrenOf(type).length > 0) return [changed('Nested values are written as JSON text.')]
  switch (type.kind) {
    case 'integer':
      return [type.bits === 64 && LONG_NUMBERS]
    case 'decimal':
      return [type.precision > EXCEL_DIGITS && LONG_NUMBERS]
    case 'float':
      return [changed('NaN, infinities and numbers too small for Excel are written as text.')]
    case 'binary':
      return [changed('Bytes are written as text, with \\xNN for those that are not plain ASCII.')]
    case 'date':
      return [EARLY_DATES]
    case 'time':
      return [type.unit !== 'ms' && FINE_TIMES]
    case 'timestamp':
      return [
        Boolean(type.zone) && {
          level: 'lossy',
          message: 'Excel has no time zones, so times are written in UTC, unmarked.',
        },
        EARLY_DATES,
        type.unit !== 'ms' && FINE_TIMES,
      ]
    default:
      return []
  }
}

export function excelCaveats(fields: Field[]): Caveat[] {
  const [rows, characters] = [SHEET_ROWS - 1, CELL_CHARACTERS].map(formatCount)
  return [
    changed(
      `After ${rows} rows the table goes on in another sheet. A text of over ${characters} characters stops the conversion.`,
    ),
    ...fields.flatMap(({ name, type }) =>
      caveatsOf(type).flatMap((caveat) => (caveat ? { column: name, ...caveat } : [])),
    ),
  ]
}
