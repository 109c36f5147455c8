import type { ColumnType } from '../../contract/columns.ts'
import { decide } from './decide.ts'
import { type Evidence, NO_EVIDENCE, RULED_OUT } from './evidence.ts'
import { type Circumstances, entryReader, type Examined } from './examine.ts'
import { openReadings } from './readings.ts'
import { BY_CONVENTION, MISFIT } from './traits.ts'
import type { Values } from './values.ts'

/** What a column would be if each run of its cells, from one of `bounds` to the next, were all of it. */
export function kindsOfParts(
  values: Values,
  examined: Examined,
  circumstances: Circumstances,
  bounds: number[],
): ColumnType['kind'][] {
  const { starts, ends } = examined
  const { codes } = values.cells
  const readers = openReadings(circumstances.options).map(([, readings]) =>
    readings.map((reading) => ({
      reading,
      known: examined.parsed[reading]?.traits,
      read: entryReader(values, reading, circumstances),
    })),
  )

  function traitsOf({ known, read }: (typeof readers)[0][0], from: number, to: number): number {
    let all = 0
    for (let cell = from; cell < to && all !== MISFIT; cell++) {
      const entry = codes ? codes[cell] : cell
      if (starts[entry] < ends[entry]) all |= known ? known[entry] : read(entry, starts[entry], ends[entry])
    }
    return all
  }

  function kindOf(from: number, to: number): ColumnType['kind'] {
    const isBlank = (entry: number): boolean => starts[entry] === ends[entry]
    while (from < to && isBlank(codes ? codes[from] : from)) from++
    if (from === to) return 'empty'
    const fits: Evidence['fits'] = {}
    for (const family of readers) {
      for (const reader of family) {
        const traits = traitsOf(reader, from, to)
        fits[reader.reading] = traits === MISFIT ? RULED_OUT : { ...RULED_OUT, misfits: 0, traits }
        if (!(traits & BY_CONVENTION)) break
      }
    }
    return decide({ ...NO_EVIDENCE, values: 1, fits }, circumstances.options).type.kind
  }

  return bounds.slice(1).map((to, part) => kindOf(bounds[part], to))
}
