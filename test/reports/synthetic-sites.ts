import { join } from 'node:path'
import { newFolder, range } from '../engine/helpers.ts'
import { DAY, escaped, folderOf, HOUR, MINUTE, randomFrom, SYNTHETIC } from './synthetic.ts'

/** Questions asked on Tuesdays from 14:00 UTC are answered within minutes, and those under `slowTag` after days. */
export const PLANTED = { weekday: 1, hour: 14, slowTag: 'glacial' }
/** Tags that a careless reader would take for a missing value, a number, a pattern or a part of another. */
export const ODD_TAGS = ['c#', 'c', 'c++', 'null', '2014', '.net', 'español', "o'clock"]

const START = Date.UTC(2019, 0, 1)
const DAYS = 730
const PEOPLE = 400

export const question = (Id, CreationDate, more = {}) => ({
  Id,
  PostTypeId: 1,
  CreationDate,
  Title: `Synthetic question ${Id}: is "a" < b & é?`,
  Tags: ['plain'],
  ...more,
})

export const answer = (Id, ParentId, CreationDate, more = {}) => ({
  Id,
  PostTypeId: 2,
  ParentId,
  CreationDate,
  ...more,
})

function tableXml(root, rows, spelling?) {
  function text(name, value) {
    if (name.endsWith('Date') && typeof value === 'number') return new Date(value).toISOString().slice(0, -1)
    if (name !== 'Tags') return value
    return spelling === 'pipes' ? `|${value.join('|')}|` : value.map((tag) => `<${tag}>`).join('')
  }
  const attributes = (row) =>
    Object.entries(row)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}="${escaped(text(name, value))}"`)
  const lines = rows.map((row) => `  <row ${attributes(row).join(' ')} />\r\n`)
  return `\ufeff<?xml version="1.0" encoding="utf-8"?>\r\n${SYNTHETIC}\r\n<${root}>\r\n${lines.join('')}</${root}>`
}

/** A site's XML files, by name. Tags are spelled in `angles` or `pipes`. */
export function siteFiles({ posts, users }, spelling = 'angles') {
  const rows = posts.map(({ Id, ...post }) => ({ Id, Score: 0, Body: '<p>Synthetic.</p>', ...post }))
  return {
    'Posts.xml': tableXml('posts', rows, spelling),
    ...(users && { 'Users.xml': tableXml('users', users) }),
  }
}

export const siteFolder = (site, spelling?) =>
  folderOf(siteFiles(site, spelling), join(newFolder(), 'synthetic.stackexchange.com'))

function randomUsers(random) {
  const users = range(PEOPLE, (index) => ({
    Id: index + 1,
    Reputation: random.logUniform(1, 500),
    // Some accounts are older than the first post.
    CreationDate: START + random.below((DAYS + 60) * DAY) - 60 * DAY,
    DisplayName: index % 50 === 7 ? undefined : `Synthetic <${index + 1}>`,
    LastAccessDate: START + DAYS * DAY,
    Views: 0,
    UpVotes: random.below(40),
    DownVotes: index % 9 ? random.skewed(6) : undefined,
  }))
  // It would lead every ranking if it were let in.
  const community = { ...users[0], Id: -1, Reputation: 1e6, UpVotes: 1e6, DownVotes: 1e6 }
  return random.shuffled([community, ...users])
}

/** The time to the first answer, or null for none. */
function firstDelay(random, asked, tags) {
  const date = new Date(asked)
  if ((date.getUTCDay() + 6) % 7 === PLANTED.weekday && date.getUTCHours() === PLANTED.hour) {
    return random.logUniform(MINUTE / 6, 3 * MINUTE)
  }
  if (random.chance(0.15)) return null
  if (tags.includes(PLANTED.slowTag)) return random.logUniform(8 * DAY, 60 * DAY)
  return random.logUniform(10 * MINUTE, 10 * DAY)
}

/** Two years of posts in no order, with the planted effects and a little of everything untidy. */
export function randomSite(seed, questions, { favourites = true } = {}) {
  const random = randomFrom(seed)
  const posts = []
  const sometimes = (share, value) => (random.chance(share) ? value : undefined)
  // A few owners have no account in the Users table.
  const owner = () => sometimes(0.93, 1 + random.skewed(PEOPLE + 20))
  const anyDate = () => START + random.below(DAYS * DAY)
  const nextId = () => posts.length + 1
  function addAnswer(parent, date, OwnerUserId = owner()) {
    const id = nextId()
    // The dump ends, so young questions are still waiting.
    if (date >= START + DAYS * DAY) return undefined
    const Score = sometimes(0.95, random.below(30) - 5)
    posts.push(answer(id, parent, date, { OwnerUserId, Score, CommentCount: 3, LastActivityDate: date }))
    return id
  }

  for (let count = 0; count < questions; count++) {
    const date = anyDate()
    const tags = [random.pick(ODD_TAGS), ...range(random.below(3), () => `topic-${random.skewed(300)}`)]
    if (random.chance(0.08)) tags.push(PLANTED.slowTag)
    const asked = question(nextId(), date, {
      OwnerUserId: owner(),
      Tags: sometimes(0.98, [...new Set(tags)]),
      Score: sometimes(0.95, random.below(40) - 8),
      ViewCount: sometimes(0.95, random.logUniform(1, 50_000)),
      CommentCount: sometimes(0.8, random.below(6)),
      FavoriteCount: favourites ? sometimes(0.3, random.below(5)) : undefined,
      // Wrong on purpose: real dumps count answers that they leave out.
      AnswerCount: random.below(4),
      LastActivityDate: date,
    })
    posts.push(asked)
    const delay = firstDelay(random, date, tags)
    const delays = delay === null ? [] : [delay, ...range(random.below(3), () => delay + random.below(DAY))]
    if (random.chance(0.04)) delays.push(0)
    if (random.chance(0.03)) delays.push(-random.logUniform(1, 40 * DAY))
    const answers = random
      .shuffled(delays)
      .map((after) => addAnswer(asked.Id, date + after, sometimes(0.15, asked.OwnerUserId)))
    asked.AcceptedAnswerId = sometimes(0.5, random.pick(answers))
    // Either no post at all, or one that is not this question's answer.
    if (random.chance(0.04)) asked.AcceptedAnswerId = random.pick([9_000_000, asked.Id - 1])
    if (random.chance(0.02)) addAnswer(8_000_000 + count, anyDate())
    if (random.chance(0.02)) {
      posts.push({ Id: nextId(), PostTypeId: random.pick([4, 5]), CreationDate: date, OwnerUserId: owner() })
    }
  }

  const undated = nextId()
  posts.push(question(undated, undefined, { Score: 999 }), answer(undated + 1, 1, undefined, { Score: 999 }))
  addAnswer(undated, anyDate())
  return { posts: random.shuffled(posts), users: randomUsers(random) }
}

const ASKED = Date.UTC(2020, 0, 15, 12)
const LAST = Date.UTC(2020, 3, 10)

/** One question for each rule, few enough to work the figures out on paper. */
export const AWKWARD_SITE = {
  posts: [
    // Waits of exactly an hour, and of exactly a day. The answers come first, and the later has the lower id.
    answer(11, 1, ASKED + 2 * HOUR, { OwnerUserId: 2 }),
    answer(12, 1, ASKED + HOUR, { OwnerUserId: 3 }),
    question(1, ASKED, { OwnerUserId: 1, AcceptedAnswerId: 11, FavoriteCount: 2 }),
    question(2, ASKED, { OwnerUserId: 1, AcceptedAnswerId: 12, FavoriteCount: 0 }),
    answer(21, 2, ASKED + DAY, { OwnerUserId: 2 }),
    // Merged: one answer is older than the question, and the next misses the day by a millisecond.
    question(3, ASKED, { OwnerUserId: 2, AcceptedAnswerId: 31 }),
    answer(31, 3, ASKED - 20 * DAY, { OwnerUserId: 3 }),
    answer(32, 3, ASKED + DAY + 1, { OwnerUserId: 3 }),
    // Posted together with the asker's own answer.
    question(4, ASKED, { OwnerUserId: 4, AcceptedAnswerId: 41 }),
    answer(41, 4, ASKED, { OwnerUserId: 4 }),
    // Neither has an owner, which does not make it the asker's own.
    question(5, ASKED, { AcceptedAnswerId: 999 }),
    answer(51, 5, ASKED + MINUTE),
    // Exactly a day old at the dump's date, and a millisecond short of that.
    question(6, LAST - DAY, { OwnerUserId: 1 }),
    question(7, LAST - DAY + 1, { OwnerUserId: 1 }),
    answer(81, 8, ASKED, { OwnerUserId: 5, Score: 7 }),
    question(9, undefined),
    answer(61, 6, 'yesterday'),
    answer(62, 6, '2020-02-30T10:00:00.000'),
    // A tag's wiki is no question or answer, but it dates the dump.
    { Id: 100, PostTypeId: 5, CreationDate: ASKED - 400 * DAY, LastActivityDate: LAST, OwnerUserId: 6 },
  ],
}
