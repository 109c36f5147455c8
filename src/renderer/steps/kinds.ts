import {
  ArrowUpDown,
  BetweenHorizontalEnd,
  CalendarDays,
  CalendarPlus,
  Clock,
  CopyMinus,
  CornerDownRight,
  Dices,
  Eraser,
  ListChecks,
  ListFilter,
  ListOrdered,
  ListStart,
  ListTree,
  Merge,
  PaintBucket,
  Regex,
  Replace,
  Scissors,
  Shuffle,
  Sigma,
  Split,
  SquareFunction,
  SquareMinus,
  TableProperties,
  TextCursorInput,
  Timer,
  Ungroup,
} from '@lucide/vue'
import type { Component } from 'vue'
import { type Column, isNested, isNumeric, isTemporal, isText } from '../../contract/columns.ts'
import type { StepKind } from '../../contract/steps.ts'

export type Suits = (column: Column) => boolean

export const isPlain: Suits = ({ type }) => !isNested(type)
export const isNumber: Suits = ({ type }) => isNumeric(type)
export const isDated: Suits = ({ type }) => isTemporal(type)
export const isInteger: Suits = (column) => isNumber(column) && column.type.kind === 'integer'
export const isDate: Suits = (column) => isDated(column) && column.type.kind === 'date'
/** Digits with leading zeros, as in `0630`, are read as text. */
const mayBeDigits: Suits = (column) => isNumber(column) || isText(column)
export const hasTime: Suits = (column) => isDated(column) || (column.type.kind === 'time' && isPlain(column))
const hasFields: Suits = ({ type }) => type.kind === 'nested' && !type.listDepth
const hasItems: Suits = ({ type }) => isNested(type)
const never: Suits = () => false

interface KindFacts {
  group: string
  icon: Component
  hint: string
  /** The columns that it can be about. Any, if left out. */
  suits?: Suits
}

const group =
  (name: string) =>
  (icon: Component, hint: string, suits?: Suits): KindFacts => ({ group: name, icon, hint, suits })
const [rows, columns, values, text, dates, summaries, tables] = [
  'Rows',
  'Columns',
  'Values',
  'Text',
  'Dates and times',
  'Summarise',
  'Combine and reshape',
].map(group)

/** In the order in which they are offered. A search also looks through the hints. */
export const KINDS: Record<StepKind, KindFacts> = {
  filter: rows(ListFilter, 'Keep or remove the rows where conditions hold.'),
  sort: rows(ArrowUpDown, 'Order the rows by one column or several.'),
  distinct: rows(CopyMinus, 'Keep one of the rows that are equal, so that each is distinct or unique.'),
  sample: rows(Dices, 'Pick rows at random, the same ones each time.', never),
  limit: rows(ListStart, 'Limit the table to its top rows.', never),
  choose: columns(ListChecks, 'Select the columns to keep, and reorder them.'),
  drop: columns(SquareMinus, 'Drop or delete some columns, and keep the rest.'),
  rename: columns(TextCursorInput, 'Give columns other names.'),
  compute: columns(SquareFunction, 'Add a column from a formula: a SQL expression over each row.'),
  previous: columns(CornerDownRight, 'Add values from the row before, within a group: a lag.'),
  type: values(Shuffle, 'Convert or cast to text, a number, a date or a time.', isPlain),
  missing: values(Eraser, 'Turn placeholders such as NA or -999 into missing (null) values.', isPlain),
  fill: values(PaintBucket, 'Impute nulls with a value, another column, the value before or an average.'),
  replace: values(Replace, 'Find a value, some text or a pattern, and put another in its place.', isPlain),
  recode: values(ListOrdered, 'Number the different values, with a code table beside the export.', isPlain),
  split: text(Split, 'Cut text at a separator, into columns or a list.', isText),
  trim: text(Scissors, 'Strip white space off both ends, and change to upper or lower case.', isText),
  extract: text(Regex, 'Take the part that a regular expression (regex) matches.', isText),
  'date-part': dates(CalendarDays, 'Take the year, month, week, weekday or hour.', hasTime),
  'make-date': dates(CalendarPlus, 'Make a date of a year, a month and a day column.', isInteger),
  'unix-time': dates(Timer, 'Read seconds since the epoch of 1970 as timestamps.', isNumber),
  clock: dates(Clock, 'Read hhmm numbers, such as 1745, as times.', mayBeDigits),
  group: summaries(Sigma, 'Count, sum, average or take quantiles for each group.'),
  pivot: summaries(TableProperties, 'Make a cross table, with a column for each value.', isPlain),
  join: tables(Merge, 'Look up or merge in the columns of another table, by keys.', isPlain),
  append: tables(
    BetweenHorizontalEnd,
    'Combine or merge tables by adding another’s rows below: a union.',
    never,
  ),
  flatten: tables(Ungroup, 'Spread a struct into a column for each field.', hasFields),
  unnest: tables(ListTree, 'Explode a list or a map into a row for each item.', hasItems),
}

export const suitsKind = (kind: StepKind, column: Column): boolean => KINDS[kind].suits?.(column) ?? true
