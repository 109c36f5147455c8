import type { RankedPost, RankedUser, Ranking, Rankings } from '../../../contract/stack-exchange.ts'
import type { StoredTable } from '../../ingest/table.ts'

import { DumpTable } from '../facts.ts'
import { allOf } from '../sql.ts'
import type { ScopedSite } from './scoped.ts'
import { usersOf } from './users.ts'

const [TOP, BOTTOM] = [100, 10]
/** The site's own robot, which owns the votes of deleted accounts. */
const COMMUNITY = -1

/** Until its title is looked up, a post has the position of the question that holds it. */
type Untitled = Omit<RankedPost, 'title'> & { titleRow: number | null }

async function rank(site: ScopedSite, posts: string, value: string, titleRow: string): Promise<Untitled[][]> {
  const ranked = (order: string, limit: number): Promise<Untitled[]> =>
    site.ask(
      `SELECT id, position AS "row", ${value} AS value, ${titleRow} AS titleRow FROM ${posts} ORDER BY value ${order}, id LIMIT ${limit}`,
    )
  return [await ranked('DESC', TOP), await ranked('ASC', BOTTOM)]
}

export async function rankings(site: ScopedSite, users?: StoredTable): Promise<Rankings> {
  const questionsBy = (value: string): Promise<Untitled[][]> =>
    rank(site, site.questions(), value, 'position')
  const lists = [
    await questionsBy('score'),
    site.facts.hasFavourites ? await questionsBy('favourites') : [],
    await questionsBy('views'),
    await rank(site, site.answers(), 'score', 'question_position'),
  ]
  const titles = await new DumpTable(site.posts).textsAt(
    site.ask,
    'Title',
    lists.flat(2).map(({ titleRow }) => titleRow),
  )
  const [byScore, byFavourites, byViews, answersByScore] = lists.map((ends): Ranking => {
    const [top, bottom] = ends.map((posts) =>
      posts.map(({ titleRow, ...post }) => ({ ...post, title: titles.get(titleRow) ?? null })),
    )
    return { top, bottom }
  })

  const isNarrowed = site.scope.period || site.scope.tags.length > 0
  const kept = allOf(`id != ${COMMUNITY}`, isNarrowed && `id IN (SELECT owner FROM ${site.ownedPosts()})`)
  const usersBy = async (value: string): Promise<RankedUser[] | null> =>
    users
      ? site.ask(
          `SELECT id, name, ${value} AS value FROM ${usersOf(users)} WHERE ${kept} ORDER BY value DESC, id LIMIT ${TOP}`,
        )
      : null
  return {
    questionsByScore: byScore,
    questionsByFavourites: site.facts.hasFavourites ? byFavourites : null,
    questionsByViews: byViews,
    answersByScore,
    usersByReputation: await usersBy('reputation'),
    usersByUpvotes: await usersBy('upvotes'),
    usersByDownvotes: await usersBy('downvotes'),
  }
}
