import type { StoredTable } from '../../ingest/table.ts'
import type { Database } from '../../query/database.ts'
import { ROW } from '../../query/sql.ts'
import { allowMemoryFor, DumpTable, factsOf, prepareFacts } from '../facts.ts'
import { monthOf } from '../sql.ts'

/** The facts of a Posts table. Times are in milliseconds. */
export const FACTS = { questions: 'questions', answers: 'answers', site: 'site' }

const POSTS_PER_SLICE = 1_500_000

/** Gives the condition for an id to be in the slice. */
type Slice = (id: string) => string

function postsOfType(posts: DumpTable, type: number, more = ''): string {
  const created = posts.column('CreationDate', 'TIMESTAMP')
  return `
    SELECT ${ROW} AS position, ${posts.column('Id', 'BIGINT')} AS id, epoch_ms(${created}) AS created,
      ${monthOf(created)} AS month, ${posts.column('OwnerUserId', 'BIGINT')} AS owner,
      coalesce(${posts.column('Score', 'BIGINT')}, 0) AS score, ${more}
    FROM ${posts.from} WHERE ${posts.column('PostTypeId', 'BIGINT')} = ${type} AND ${created} IS NOT NULL`
}

function askedQuestions(posts: DumpTable): string {
  const counts = Object.entries({
    views: 'ViewCount',
    comments: 'CommentCount',
    favourites: 'FavoriteCount',
  }).map(([name, column]) => `coalesce(${posts.column(column, 'BIGINT')}, 0) AS ${name}`)
  const more = [
    ...counts,
    `${posts.column('AcceptedAnswerId', 'BIGINT')} AS accepted_id`,
    `list_distinct(${posts.column('Tags', 'VARCHAR[]')}) AS tags`,
  ]
  return postsOfType(posts, 1, more.join(', '))
}

/** `wait` is from the question to this answer, and null if the question is not in the dump. */
function answersQuery(posts: DumpTable, inSlice: Slice): string {
  const answers = postsOfType(posts, 2, `${posts.column('ParentId', 'BIGINT')} AS question`)
  return `
    SELECT a.*, q.month AS question_month, q.position AS question_position, a.created - q.created AS wait,
      coalesce(a.owner = q.owner, false) AS own, coalesce(a.id = q.accepted_id, false) AS accepted
    FROM (FROM (${answers}) WHERE ${inSlice('question')}) a
    LEFT JOIN (FROM (${askedQuestions(posts)}) WHERE ${inSlice('id')}) q ON a.question = q.id`
}

/** What its answers say of a question comes twice: from all of them, and, ending in `_other`, without the asker's own. */
function questionsQuery(posts: DumpTable, answers: string, inSlice: Slice): string {
  const figures = [
    ['', 'true'],
    ['_other', 'NOT own'],
  ].map(
    ([suffix, counts]) => `
      (count(*) FILTER (${counts}))::INTEGER AS answers${suffix},
      (count(*) FILTER (${counts} AND wait <= 0))::INTEGER AS early${suffix},
      min(wait) FILTER (${counts} AND wait > 0) AS wait${suffix},
      min(wait) FILTER (${counts} AND accepted) AS accepted_after${suffix}`,
  )
  return `
    SELECT q.* EXCLUDE (accepted_id), a.* EXCLUDE (question)
    FROM (FROM (${askedQuestions(posts)}) WHERE ${inSlice('id')}) q
    LEFT JOIN (SELECT question, ${figures} FROM ${answers} WHERE ${inSlice('question')} GROUP BY question) a ON a.question = q.id`
}

/** Ranges of question ids that between them take in every value, each small enough to join in memory. */
async function slicesOf(
  database: Database,
  posts: DumpTable,
  rowCount: number,
  postsPerSlice: number,
): Promise<Slice[]> {
  const count = Math.ceil(rowCount / postsPerSlice)
  const shares = Array.from({ length: count - 1 }, (_, index) => (index + 1) / count)
  const quantiles = `SELECT unnest(approx_quantile(id, [${shares}]::FLOAT[])) AS edge FROM (${askedQuestions(posts)})`
  const edges =
    count > 1 ? (await database.rows(`SELECT DISTINCT edge FROM (${quantiles}) ORDER BY edge`)).flat() : []
  return [null, ...edges].map((from, index): Slice => {
    const below = (id: string): string => (index < edges.length ? `${id} < ${edges[index]}` : 'true')
    return (id) => (from === null ? `(${id} IS NULL OR ${below(id)})` : `${id} >= ${from} AND ${below(id)}`)
  })
}

function siteQuery(posts: DumpTable): string {
  const created = posts.column('CreationDate', 'TIMESTAMP')
  const counts = `${posts.column('PostTypeId', 'BIGINT')} IN (1, 2)`
  return `
    SELECT epoch_ms(greatest(max(${created}), max(${posts.column('LastActivityDate', 'TIMESTAMP')}))) AS dumpTime,
      epoch_ms(min(${created})) AS firstTime,
      ${monthOf(`min(${created}) FILTER (${counts})`)} AS firstMonth, ${monthOf(`max(${created}) FILTER (${counts})`)} AS lastMonth,
      count(*) - count(${created}) AS undatedPosts,
      coalesce(bool_or(${posts.column('FavoriteCount', 'BIGINT')} > 0), false) AS hasFavourites
    FROM ${posts.from}`
}

export interface SiteFacts {
  dumpTime: number | null
  firstTime: number | null
  firstMonth: number | null
  lastMonth: number | null
  undatedPosts: number
  hasFavourites: boolean
}

export async function prepareSiteFacts(
  database: Database,
  table: StoredTable,
  signal?: AbortSignal,
  postsPerSlice = table.onCluster ? Infinity : POSTS_PER_SLICE,
): Promise<void> {
  const posts = new DumpTable(table)
  posts.require('Id', 'PostTypeId', 'CreationDate')
  const sliced = (query: (slice: Slice) => string) => async () =>
    (await slicesOf(database, posts, table.rows.kept, postsPerSlice)).map(query)
  await allowMemoryFor(database, table)
  await prepareFacts(
    database,
    table,
    FACTS.answers,
    sliced((slice) => answersQuery(posts, slice)),
    signal,
  )
  await prepareFacts(
    database,
    table,
    FACTS.questions,
    sliced((slice) => questionsQuery(posts, factsOf(table, FACTS.answers), slice)),
    signal,
  )
  await prepareFacts(database, table, FACTS.site, async () => [siteQuery(posts)], signal)
}
