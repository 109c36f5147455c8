import type { Inquiry } from '../../../contract/flights/card.ts'
import type { StoredTable } from '../../ingest/table.ts'
import { fitModel } from '../../regression/fit.ts'
import type { Shaper } from '../../steps/shaper.ts'

/** Runs the cards' steps in this process, as the window has the engine run them. */
export function runningOn(shaper: Shaper, table: StoredTable): Pick<Inquiry, 'columns' | 'rows' | 'fit'> {
  return {
    columns: table.columns,
    async rows(steps, columns) {
      const rows = await shaper.database.rows(
        await shaper.query(table, [...steps, { kind: 'choose', columns }]),
      )
      return rows.map((row) => row.map((value) => (value === null ? null : String(value))))
    },
    fit: async (steps, model) => fitModel(await shaper.rows(table, steps), model, { plot: false }),
  }
}
