import type { Overview } from '../../../contract/stack-exchange.ts'
import type { StoredTable } from '../../ingest/table.ts'
import { allOf, inPeriod, monthsBetween, monthText } from '../sql.ts'
import type { ScopedSite } from './scoped.ts'
import { usersOf } from './users.ts'

type QuestionTotals = Pick<
  Overview,
  'questions' | 'answered' | 'accepted' | 'favourited' | 'meanAnswers' | 'meanComments' | 'meanViews'
>

export async function overview(site: ScopedSite, users?: StoredTable): Promise<Overview> {
  const { ask, facts, scope } = site
  const kept = allOf(inPeriod(scope.period))
  /** The count of each month, and the total within the period. */
  async function byMonth(rows: string): Promise<{ of(month: number): number; total: number }> {
    const counts = await ask<{ month: number; count: number; kept: boolean }>(
      `SELECT month, count(*) AS count, ${kept} AS kept FROM ${rows} GROUP BY month`,
    )
    const lookUp = new Map(counts.map(({ month, count }) => [month, count]))
    return {
      of: (month) => lookUp.get(month) ?? 0,
      total: counts.reduce((sum, { count, kept }) => sum + (kept ? count : 0), 0),
    }
  }

  const [totals] = await ask<QuestionTotals>(`
    SELECT count(*) AS questions, count(*) FILTER (answers > 0) AS answered, count(*) FILTER (accepted) AS accepted,
      count(*) FILTER (favourites > 0) AS favourited,
      avg(answers) AS meanAnswers, avg(comments) AS meanComments, avg(views) AS meanViews
    FROM ${site.questions()}`)
  const questions = await byMonth(site.questions(null))
  const answers = await byMonth(site.answers(null))
  const firstPosts = await ask<{ month: number; count: number; active: number }>(`
    SELECT first AS month, count(*) AS count, count(*) FILTER (active) AS active
    FROM (SELECT min(month) AS first, bool_or(${kept}) AS active FROM ${site.ownedPosts(null)} GROUP BY owner) GROUP BY first`)
  const newAuthors = new Map(firstPosts.map(({ month, count }) => [month, count]))
  const underTags = scope.tags.length > 0 ? `WHERE id IN (SELECT owner FROM ${site.ownedPosts(null)})` : ''
  const accounts = users && (await byMonth(`(FROM ${usersOf(users)} ${underTags})`))
  return {
    dumpDate: facts.dumpTime === null ? null : new Date(facts.dumpTime).toISOString(),
    undatedPosts: facts.undatedPosts,
    ...totals,
    answers: answers.total,
    users: accounts?.total ?? null,
    authors: firstPosts.reduce((sum, { active }) => sum + active, 0),
    unanswered: totals.questions - totals.answered,
    favourited: facts.hasFavourites ? totals.favourited : null,
    months: monthsBetween(facts.firstMonth, facts.lastMonth).map((month) => ({
      month: monthText(month),
      questions: questions.of(month),
      answers: answers.of(month),
      newAuthors: newAuthors.get(month) ?? 0,
      newUsers: accounts?.of(month) ?? null,
    })),
  }
}
