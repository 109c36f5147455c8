import type { StoredTable } from '../../ingest/table.ts'
import { DumpTable } from '../facts.ts'
import { monthOf } from '../sql.ts'

/** A Users table in the report's terms. */
export function usersOf(table: StoredTable): string {
  const users = new DumpTable(table)
  users.require('Id')
  const counts = Object.entries({ reputation: 'Reputation', upvotes: 'UpVotes', downvotes: 'DownVotes' }).map(
    ([name, column]) => `coalesce(${users.column(column, 'BIGINT')}, 0) AS ${name}`,
  )
  return `(
    SELECT ${users.column('Id', 'BIGINT')} AS id, ${users.column('DisplayName', 'VARCHAR')} AS name,
      ${monthOf(users.column('CreationDate', 'TIMESTAMP'))} AS month, ${counts}
    FROM ${users.from})`
}
