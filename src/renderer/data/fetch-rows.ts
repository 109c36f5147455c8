import { tableFromIPC } from 'apache-arrow'
import type { RowsRequest } from '../../contract/view.ts'
import { api } from '../connection/client.ts'

export interface Rows {
  /** Each row's place in the dataset, from 0. After steps it is only an id. */
  positions: number[]
  /** In the order asked for. */
  columns: (string | null)[][]
}

/** Keeps a byte-order mark at the start of a value, which Arrow's own decoding drops. */
const decoder = new TextDecoder('utf-8', { ignoreBOM: true })

export async function fetchRows(request: RowsRequest): Promise<Rows> {
  const table = tableFromIPC(await api.rows(request))
  const textsAt = (field: number): (string | null)[] =>
    (table.getChildAt(field)?.data ?? []).flatMap((chunk) =>
      Array.from({ length: chunk.length }, (_, row) =>
        chunk.getValid(row)
          ? decoder.decode(chunk.values.subarray(chunk.valueOffsets[row], chunk.valueOffsets[row + 1]))
          : null,
      ),
    )
  return {
    positions: [...(table.getChildAt(0) ?? [])],
    columns: request.columns.map((_, index) => textsAt(index + 1)),
  }
}
