import { distinctNames } from '../../src/engine/columns/names.ts'

// The steps done by plain loops. A table is `{ names, rows }`, of integers but for the text in columns named `t…`.

const compare = (a, b, descending = false) =>
  a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b !== descending ? -1 : 1
const sortedValues = (values) => [...new Set(values)].sort(compare)
const present = (values) => values.filter((value) => value !== null)
const valuesOf = ({ names, rows }, name) => rows.map((row) => row[names.indexOf(name)])
const keeping = (table, column, test) => {
  const values = valuesOf(table, column)
  return { ...table, rows: table.rows.filter((_, index) => test(values[index], index, values)) }
}

function withColumn(table, name, from, value) {
  const place = table.names.includes(name) ? table.names.indexOf(name) : table.names.length
  const values = valuesOf(table, from)
  return {
    names: table.names.toSpliced(place, 1, name),
    rows: table.rows.map((row, index) =>
      row.toSpliced(place, 1, value(values[index], index, values) ?? null),
    ),
  }
}

export const FIGURES = {
  count: (values) => values.length,
  distinct: (values) => new Set(values).size,
  sum: (values) => (values.length > 0 ? values.reduce((sum, value) => sum + value) : null),
  max: (values) => sortedValues(values).at(-1) ?? null,
  first: (values) => values[0] ?? null,
  last: (values) => values.at(-1) ?? null,
}
const figure = (table, { of, column }) => FIGURES[of](present(valuesOf(table, column)))
const groupOf = (table, column, key) => keeping(table, column, (value) => value === key)

function join(table, { how, columns, on: [{ left, right }] }, other) {
  const [here, there] = [table.names.indexOf(left), other.names.indexOf(right)]
  const matches = (row, match) => row[here] !== null && row[here] === match[there]
  if (how === 'anti')
    return { ...table, rows: table.rows.filter((row) => !other.rows.some((match) => matches(row, match))) }
  const nulls = ({ names }) => names.map(() => null)
  const rows = table.rows.flatMap((row) => {
    const found = other.rows.filter((match) => matches(row, match))
    return (found.length > 0 || how === 'inner' ? found : [nulls(other)]).map((match) => [row, match])
  })
  if (how === 'full')
    for (const match of other.rows)
      if (!table.rows.some((row) => matches(row, match)))
        rows.push([nulls(table).with(here, match[there]), match])
  return {
    names: distinctNames([...table.names, ...columns]),
    rows: rows.map(([row, match]) => [...row, ...columns.map((name) => match[other.names.indexOf(name)])]),
  }
}

/** `other` is the result of the step's other table. */
export const REFERENCE = {
  sort: (table, { by: [{ column, descending }] }) => {
    const place = table.names.indexOf(column)
    return { ...table, rows: table.rows.toSorted((a, b) => compare(a[place], b[place], descending)) }
  },
  filter: (table, { conditions: [{ column, value }], exclude }) =>
    keeping(table, column, (each) => (each !== null && each > Number(value)) !== exclude),
  distinct: (table, { columns: [column] }) =>
    keeping(table, column, (value, index, values) => values.indexOf(value) === index),
  limit: (table, { rows }) => ({ ...table, rows: table.rows.slice(0, rows) }),
  fill: (table, { column }) =>
    withColumn(table, column, column, (_, index, values) => present(values.slice(0, index + 1)).at(-1)),
  missing: (table, { columns: [column], values: [listed] }) =>
    withColumn(table, column, column, (value) => (value === Number(listed) ? null : value)),
  recode: (table, { columns: [column] }) =>
    withColumn(table, column, column, (value, _, values) =>
      value === null ? null : sortedValues(values).indexOf(value) + 1,
    ),
  previous: (table, { by: [by], columns: [{ column, name }] }) =>
    withColumn(table, name, by, (key, index, keys) =>
      key === null ? null : valuesOf(table, column)[keys.slice(0, index).lastIndexOf(key)],
    ),
  split: (table, { column }) => withColumn(table, column, column, (text) => text?.split('|')),
  unnest: ({ names, rows }, { column }) => {
    const place = names.indexOf(column)
    return { names, rows: rows.flatMap((row) => (row[place] ?? [null]).map((item) => row.with(place, item))) }
  },
  group: (table, { by: [by], measures: [measure], keepRows }) =>
    keepRows
      ? withColumn(table, measure.name, by, (key) => figure(groupOf(table, by, key), measure))
      : {
          names: [by, measure.name],
          rows: sortedValues(valuesOf(table, by)).map((key) => [
            key,
            figure(groupOf(table, by, key), measure),
          ]),
        },
  pivot: (table, { by: [by], column, measure }) => {
    const values = sortedValues(valuesOf(table, column))
    return {
      names: distinctNames([by, ...values.map((value) => String(value ?? '(missing)'))]),
      rows: sortedValues(valuesOf(table, by)).map((key) => [
        key,
        ...values.map((value) => figure(groupOf(groupOf(table, by, key), column, value), measure)),
      ]),
    }
  },
  join,
  append: (table, _, other) => {
    const names = [...new Set([...table.names, ...other.names])]
    const rows = [table, other].flatMap((each) =>
      each.rows.map((row) => names.map((name) => row[each.names.indexOf(name)] ?? null)),
    )
    return { names, rows }
  },
}
