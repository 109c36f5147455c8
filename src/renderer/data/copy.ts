import type { Column } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { View } from '../../contract/view.ts'
import type { Range } from '../grid/geometry.ts'
import { counted, formatCount } from '../ui/format.ts'
import { useToasts } from '../ui/toasts.ts'
import { headerLine, valueLines } from './clipboard-text.ts'
import { fetchRows } from './fetch-rows.ts'

const MAX_CELLS = 1_000_000
const MAX_CHARACTERS = 100_000_000
const ROWS_PER_REQUEST = 2000

const tooMuch = (limit: string): SluiceError =>
  new SluiceError('limit', `The selection has more than ${limit}.`, {
    advice: 'Select less, or use Convert.',
  })

export async function copyText(what: string, text: () => Promise<string> | string): Promise<void> {
  const toasts = useToasts()
  await toasts.attempt('Nothing was copied', async () => {
    await navigator.clipboard.writeText(await text())
    toasts.confirm(`Copied ${what}`)
  })
}

/** Fetches the values again, since the grid holds only the start of long ones. */
export function copyRange(
  view: View,
  all: Column[],
  { top, bottom, left, right }: Range,
  withNames: boolean,
): Promise<void> {
  const columns = all.slice(left, right + 1)
  const cells = columns.length * (bottom - top + 1)
  return copyText(counted(cells, 'cell'), async () => {
    if (cells > MAX_CELLS) throw tooMuch(counted(MAX_CELLS, 'cell'))
    const parts = withNames ? [headerLine(columns)] : []
    for (let offset = top; offset <= bottom; offset += ROWS_PER_REQUEST) {
      const limit = Math.min(ROWS_PER_REQUEST, bottom + 1 - offset)
      const rows = await fetchRows({ view, offset, limit, columns: columns.map(({ name }) => name) })
      parts.push(valueLines(columns, rows.columns).join('\n'))
      if (parts.reduce((sum, { length }) => sum + length, 0) > MAX_CHARACTERS) {
        throw tooMuch(`${formatCount(MAX_CHARACTERS)} characters`)
      }
    }
    return parts.join('\n')
  })
}
