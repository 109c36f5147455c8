import { SQLDialect } from '@codemirror/lang-sql'

/** Only those of a query, so that a column such as `name` or `year` is not coloured. */
export const KEYWORDS =
  'all and anti any as asc asof between by case cast collate columns cross cube current desc describe distinct ' +
  'else end escape except exclude exists filter first following from full glob group grouping having ilike in ' +
  'inner intersect interval is join last lateral left like limit natural not nulls offset on or order outer over ' +
  'partition pivot positional preceding qualify range recursive replace right rollup row rows sample select semi ' +
  'sets similar summarize tablesample then try_cast unbounded union unpivot using values when where window with'
export const TYPES =
  'bigint blob boolean date decimal double float hugeint int integer json smallint time timestamp timestamptz ' +
  'tinyint ubigint uinteger uuid varchar'

export const DUCKDB = SQLDialect.define({
  keywords: KEYWORDS,
  types: TYPES,
  doubleDollarQuotedStrings: true,
  caseInsensitiveIdentifiers: true,
  operatorChars: '+-*/<>=~!@#%^&|:',
})
