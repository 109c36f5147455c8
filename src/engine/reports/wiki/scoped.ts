import type { WikiFacts } from '../../../contract/dumps.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { WikiMark, WikiScope } from '../../../contract/wiki.ts'
import type { StoredTable } from '../../ingest/table.ts'
import type { Database } from '../../query/database.ts'
import { quoteText, ROW } from '../../query/sql.ts'
import { allowMemoryFor, DumpTable, factsOf, prepareFacts } from '../facts.ts'
import { allOf, inPeriod, monthNumber, monthOf, wholeNumber } from '../sql.ts'

const FACTS = 'revisions'

/** Old exports have no `<ns>`, and only the start of a title tells. */
function namespaceOf(table: DumpTable, { namespaces }: WikiFacts): string {
  const title = table.column('title', 'VARCHAR')
  const prefixes = Object.entries(namespaces)
    .filter(([, name]) => name)
    .map(([key, name]) => `WHEN starts_with(${title}, ${quoteText(`${name}:`)}) THEN ${Number(key)}`)
  return `coalesce(${table.column('ns', 'BIGINT')}, CASE WHEN false THEN 0 ${prefixes.join(' ')} ELSE 0 END)`
}

/** The text's own length if the dump has any text, since a stub dump only states it. */
function bytesOf(table: DumpTable): string {
  const text = ['revision_text_#text', 'revision_text'].find((name) => table.has(name))
  const measured = text
    ? `strlen(${table.column(text, 'VARCHAR')})`
    : table.column('revision_text_#bytes', 'BIGINT')
  const hasText = `EXISTS (FROM ${table.from} WHERE ${measured} > 0)`
  return `coalesce(CASE WHEN ${hasText} THEN ${measured} ELSE ${table.column('revision_text_@bytes', 'BIGINT')} END, 0)`
}

function revisionsQuery(table: DumpTable, facts: WikiFacts): string {
  const [time, id] = [table.column('revision_timestamp', 'TIMESTAMP'), table.column('revision_id', 'BIGINT')]
  const name = table.column('revision_contributor_username', 'VARCHAR')
  const redirects = ['redirect_@title', 'redirect', 'redirect_#text'].map(
    (column) => `${table.column(column, 'VARCHAR')} IS NOT NULL`,
  )
  return `
    SELECT ${ROW} AS position, ${id} AS id, ${table.column('id', 'BIGINT')} AS page, ${namespaceOf(table, facts)} AS namespace,
      epoch_ms(${time}) AS time, ${monthOf(time)} AS month, ${bytesOf(table)} AS bytes, nullif(${name}, '') AS contributor,
      ${table.column('revision_minor', 'BOOLEAN')} AS minor, (${redirects.join(' OR ')}) AS redirect,
      nullif(${name}, '') IS NULL AND nullif(${table.column('revision_contributor_ip', 'VARCHAR')}, '') IS NOT NULL AS anonymous
    FROM ${table.from} WHERE ${table.column('revision_minor', 'BOOLEAN')} IS NOT NULL`
}

/** A wiki's revisions within a scope, as SQL. Every figure and every mark is defined on these. */
export class ScopedWiki {
  readonly table: StoredTable
  readonly facts: WikiFacts
  private readonly scope: WikiScope

  private constructor(table: StoredTable, facts: WikiFacts, scope: WikiScope) {
    this.table = table
    this.facts = facts
    this.scope = scope
  }

  static async open(
    database: Database,
    table: StoredTable,
    scope: WikiScope,
    signal?: AbortSignal,
  ): Promise<ScopedWiki> {
    const { dump } = table.layout
    if (dump?.kind !== 'mediawiki')
      throw new SluiceError('unsupported', 'This is not a MediaWiki export with one row per revision.')
    await allowMemoryFor(database, table)
    await prepareFacts(
      database,
      table,
      FACTS,
      async () => [revisionsQuery(new DumpTable(table), dump)],
      signal,
    )
    return new ScopedWiki(table, dump, scope)
  }

  all(): string {
    return factsOf(this.table, FACTS)
  }

  revisions(period = this.scope.period): string {
    const { namespace } = this.scope
    return `(FROM ${this.all()} WHERE ${allOf(inPeriod(period), namespace !== null && `namespace = ${wholeNumber(namespace)}`)})`
  }

  /** Each page as its latest revision has it. */
  pages(): string {
    const latest =
      'max(struct_pack(time := coalesce(time, 0), id := coalesce(id, 0), position, bytes, namespace, redirect))'
    return `(SELECT page, revisions, latest.position, latest.bytes, latest.namespace, latest.redirect
      FROM (SELECT page, count(*) AS revisions, ${latest} AS latest FROM ${this.revisions()} GROUP BY page))`
  }

  /** The query for the positions of a mark's revisions. */
  positions({ time, namespace, contributor, pageId, only, pageSize }: WikiMark): string {
    const isYear = time?.length === 4
    const sized =
      pageSize &&
      `SELECT position FROM ${this.pages()} WHERE bytes >= ${wholeNumber(pageSize.fromBytes)} AND bytes < ${wholeNumber(pageSize.toBytes)}`
    const conditions = allOf(
      time && (isYear ? inPeriod({ from: `${time}-01`, to: `${time}-12` }) : `month = ${monthNumber(time)}`),
      namespace !== undefined && `namespace = ${wholeNumber(namespace)}`,
      contributor !== undefined && `contributor = ${quoteText(contributor)}`,
      pageId !== undefined && `page = ${wholeNumber(pageId)}`,
      only &&
        {
          minor: 'minor',
          anonymous: 'anonymous',
          redirects: `position IN (SELECT position FROM ${this.pages()} WHERE redirect)`,
        }[only],
      sized && `position IN (${sized})`,
    )
    // The months are shown whatever the period.
    return `SELECT position FROM ${time && !isYear ? this.revisions(null) : this.revisions()} WHERE ${conditions}`
  }
}
