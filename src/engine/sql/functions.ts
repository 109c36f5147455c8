import type { SqlFunction } from '../../contract/sql.ts'
import { Database } from '../query/database.ts'
import { quoteText } from '../query/sql.ts'
import { REFUSED_FUNCTIONS, TABLE_FUNCTIONS } from './check.ts'

const MEGABYTES = 200

/** Those that a query may call, each in its best described form. */
export async function listFunctions(folder: string): Promise<SqlFunction[]> {
  const database = await Database.open(folder, MEGABYTES, {})
  const rows = await database
    .rows(
      `SELECT DISTINCT ON (function_name) function_name, array_to_string(parameters, ', '), coalesce(description, '')
      FROM duckdb_functions()
      WHERE regexp_full_match(function_name, '[a-z][a-z0-9_]*')
        AND NOT regexp_matches(function_name, '^(pg_|icu_collate_|has_\\w+_privilege)')
        AND function_name NOT IN (${REFUSED_FUNCTIONS.map(quoteText)})
        AND (function_type IN ('scalar', 'aggregate', 'macro', 'window') OR function_name IN (${TABLE_FUNCTIONS.map(quoteText)}))
      ORDER BY function_name, description IS NULL, len(parameters) DESC`,
    )
    .finally(() => database.close())
  return (rows as string[][]).map(([name, parameters, description]) => ({
    name,
    call: `${name}(${parameters ?? ''})`,
    description,
  }))
}
