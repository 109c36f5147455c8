import type { SiteMark, SiteScope, WaitBin } from '../../../contract/stack-exchange.ts'
import type { StoredTable } from '../../ingest/table.ts'
import type { Database } from '../../query/database.ts'
import { quoteText } from '../../query/sql.ts'
import { type Ask, asker, factsOf } from '../facts.ts'
import { allOf, inPeriod, monthNumber, wholeNumber } from '../sql.ts'
import { hourOfWeek } from '../time-zone.ts'
import { FACTS, prepareSiteFacts, type SiteFacts } from './facts.ts'

export const DAY_SECONDS = 86_400

const STATUSES: Record<NonNullable<SiteMark['status']>, string> = {
  answered: 'answers > 0',
  unanswered: 'answers = 0',
  accepted: 'accepted',
  favourited: 'favourites > 0',
  'without-wait': 'answers > 0 AND wait IS NULL',
  'not-after-question': 'wait <= 0',
}

function hasTag(tag: string): string {
  return `list_contains(tags, ${quoteText(tag)})`
}

/** Which tags each database holds the posts of. */
const keptTags = new WeakMap<Database, string>()

function inBin(wait: string, { aboveSeconds, upToSeconds }: Omit<WaitBin, 'count'>): string {
  return allOf(
    `${wait} > ${wholeNumber(aboveSeconds * 1000)}`,
    upToSeconds !== null && `${wait} <= ${wholeNumber(upToSeconds * 1000)}`,
  )
}

/** The two conditions of a `Share`. */
export function shareConditions(seconds: number): { eligible: string; answered: string } {
  const limit = wholeNumber(Math.round(seconds * 1000))
  return { eligible: `age >= ${limit}`, answered: `age >= ${limit} AND answered_after <= ${limit}` }
}

/** A site's questions and answers within a scope, as SQL. Every figure and every mark is defined on these. */
export class ScopedSite {
  readonly posts: StoredTable
  readonly scope: SiteScope
  readonly facts: SiteFacts
  readonly ask: Ask
  private isKept = false

  private constructor(posts: StoredTable, scope: SiteScope, facts: SiteFacts, ask: Ask) {
    this.posts = posts
    this.scope = scope
    this.facts = facts
    this.ask = ask
  }

  static async open(
    database: Database,
    posts: StoredTable,
    scope: SiteScope,
    signal?: AbortSignal,
  ): Promise<ScopedSite> {
    await prepareSiteFacts(database, posts, signal)
    const ask = asker(database, signal)
    const [facts] = await ask<SiteFacts>(`FROM ${factsOf(posts, FACTS.site)}`)
    return new ScopedSite(posts, scope, facts, ask)
  }

  /**
   * Copies the posts under the chosen tags into the database, so that each query need not search all tags again.
   * The copy is shared, so reports on one database must take turns.
   */
  async keepTagged(database: Database): Promise<void> {
    if (this.scope.tags.length === 0 || this.posts.onCluster) return
    const key = JSON.stringify([this.posts.folder, this.scope.tags])
    if (keptTags.get(database) !== key) {
      keptTags.delete(database)
      for (const name of [FACTS.questions, FACTS.answers])
        await this.ask(`CREATE OR REPLACE TABLE ${name} AS FROM ${this.tagged(name)}`)
      keptTags.set(database, key)
    }
    this.isKept = true
  }

  private tagged(name: string): string {
    if (this.isKept) return name
    const all = factsOf(this.posts, name)
    if (this.scope.tags.length === 0) return all
    const questions = `(FROM ${factsOf(this.posts, FACTS.questions)} WHERE ${allOf(...this.scope.tags.map(hasTag))})`
    return name === FACTS.questions
      ? questions
      : `(FROM ${all} WHERE question_position IN (SELECT position FROM ${questions}))`
  }

  /** Waits are in milliseconds. `answered_after` is the wait, or 0 for a question whose answers are all early. */
  questions(period = this.scope.period): string {
    const suffix = this.scope.withoutOwnAnswers ? '_other' : ''
    const [answers, wait, acceptedAfter] = ['answers', 'wait', 'accepted_after'].map(
      (name) => `q.${name}${suffix}`,
    )
    return `(
      SELECT position, id, created, month, owner, score, views, comments, favourites, tags,
        coalesce(${answers}, 0) AS answers, coalesce(q.early${suffix}, 0) AS early, ${wait} AS wait,
        CASE WHEN ${answers} > 0 THEN coalesce(${wait}, 0) END AS answered_after,
        ${acceptedAfter} IS NOT NULL AS accepted, CASE WHEN ${acceptedAfter} > 0 THEN ${acceptedAfter} END AS accepted_wait,
        ${this.facts.dumpTime ?? 0} - created AS age
      FROM ${this.tagged(FACTS.questions)} q WHERE ${allOf(inPeriod(period))})`
  }

  answers(period = this.scope.period): string {
    const kept = allOf(inPeriod(period), this.scope.withoutOwnAnswers && 'NOT own')
    return `(FROM ${this.tagged(FACTS.answers)} WHERE ${kept})`
  }

  /** The questions and answers that have an owner. */
  ownedPosts(period = this.scope.period): string {
    const selects = [this.questions(period), this.answers(period)].map(
      (posts) => `SELECT owner, created, month, position FROM ${posts} WHERE owner IS NOT NULL`,
    )
    return `(${selects.join(' UNION ALL ')})`
  }

  hourOfWeek(): string {
    return hourOfWeek('created', this.scope.timeZone, [this.facts.firstTime ?? 0, this.facts.dumpTime ?? 0])
  }

  /** The query for the positions of a mark's posts. */
  positions(mark: SiteMark): string {
    const { month, weekday, hour, tag, status, wait, acceptedWait, answeredWithinSeconds } = mark
    const inMonth = month !== undefined && `month = ${monthNumber(month)}`
    if (mark.firstOfAuthor) {
      const firsts = `SELECT arg_min(position, (created, position)) AS position, min(month) AS month FROM ${this.ownedPosts(null)} GROUP BY owner`
      return `SELECT position FROM (${firsts}) WHERE ${allOf(inMonth || inPeriod(this.scope.period))}`
    }
    // The months are shown whatever the period, and early answers are counted by their question's date.
    const isEarly = status === 'not-after-question'
    const period = inMonth || isEarly ? null : this.scope.period
    const conditions = allOf(
      inMonth,
      isEarly && inPeriod(this.scope.period, 'question_month'),
      weekday !== undefined && `${this.hourOfWeek()} // 24 = ${wholeNumber(weekday)}`,
      hour !== undefined && `${this.hourOfWeek()} % 24 = ${wholeNumber(hour)}`,
      tag !== undefined &&
        (mark.posts === 'questions'
          ? hasTag(tag)
          : `question_position IN (SELECT position FROM ${this.questions(null)} WHERE ${hasTag(tag)})`),
      status && STATUSES[status],
      wait && inBin('wait', wait),
      acceptedWait && inBin('accepted_wait', acceptedWait),
      answeredWithinSeconds !== undefined && shareConditions(answeredWithinSeconds).answered,
    )
    return `SELECT position FROM ${mark.posts === 'questions' ? this.questions(period) : this.answers(period)} WHERE ${conditions}`
  }
}
