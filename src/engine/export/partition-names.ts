import { SluiceError } from '../../contract/errors.ts'
import { MISSING_PARTITION as MISSING } from '../../contract/partitions.ts'
import { WINDOWS_DEVICE } from '../../contract/output-names.ts'
import { shortened } from '../text/words.ts'

const MAX_NAME_BYTES = 255

/** Windows drops a dot at the end of a name. */
const UNSAFE_IN_VALUE = /[^\w.-]|\.$/gu
/** Not every reader unescapes these, so they are few. Readers pass over a name that starts with `.` or `_`. */
const UNSAFE_IN_COLUMN = /[/\\:*?"<>|=%\p{Cc}]|^[._]/gu

function escaped(text: string, unsafe: RegExp): string {
  return text.replace(unsafe, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  )
}

/** A column's name, as its folders have it. */
export function keyName(column: string): string {
  const name = escaped(column, UNSAFE_IN_COLUMN)
  return WINDOWS_DEVICE.test(`${name}=`) ? escaped(name, /\./g) : name
}

function namesOf(column: string, values: (string | null)[]): Map<string | null, string> {
  const distinct = [...new Set(values)]
  const alike = Map.groupBy(distinct, (value) => (value ?? MISSING).toLowerCase())
  const refusal = (value: string, why: string): SluiceError =>
    new SluiceError('usage', `${column} holds “${shortened(value, 40)}”, which ${why}.`, {
      advice: 'Partition by another column.',
    })
  return new Map(
    distinct.map((value) => {
      if (value === MISSING) throw refusal(value, 'readers would take for a missing value')
      // Many drives take `a` and `A` for one name, so such values have their letters escaped too.
      const unsafe = value && alike.get(value.toLowerCase())!.length > 1 ? /[^\d_-]/gu : UNSAFE_IN_VALUE
      const name = `${keyName(column)}=${value === null ? MISSING : escaped(value, unsafe)}`
      if (Buffer.byteLength(name) > MAX_NAME_BYTES)
        throw refusal(value ?? '', 'makes too long a name for a folder')
      return [value, name]
    }),
  )
}

/** For each partition's values, its folders from the top, as Hive names them. */
export function partitionFolders(columns: string[], partitions: (string | null)[][]): string[][] {
  const names = columns.map((column, level) =>
    namesOf(
      column,
      partitions.map((values) => values[level]),
    ),
  )
  return partitions.map((values) => values.map((value, level) => names[level].get(value)!))
}
