// The reports as the window gets them: each mark of a chart must open as many rows as it shows.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { WHOLE_SITE } from '../../src/contract/stack-exchange.ts'
import { WHOLE_WIKI } from '../../src/contract/wiki.ts'
import { fileOf } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { calculated, expectSame } from './compare.ts'
import { AWKWARD_SITE, randomSite, siteFolder } from './synthetic-sites.ts'
import { randomPages, wikiXml } from './synthetic-wikis.ts'

/** The first, the last and the largest, since a query for every mark would take too long. */
function some(items, size) {
  const largest = items.toSorted((a, b) => size(b) - size(a))[0]
  return items.length ? [...new Set([items[0], largest, items.at(-1)])] : []
}

const indexed = (counts) => some([...counts.entries()], ([, count]) => count)
const isIn = (period, month) => !period || (period.from <= month && month <= period.to)

/** Pairs of a mark and the figure that it stands for. */
function siteMarks({ overview, latency, timing, tags }, { period }) {
  const questions = (mark, figure) => [{ posts: 'questions', ...mark }, figure]
  const answers = (mark, figure) => [{ posts: 'answers', ...mark }, figure]
  const bins = (key, histogram) =>
    histogram
      .filter(({ count }, index) => count || index === 0 || index === histogram.length - 1)
      .filter((_, index, all) => all.length < 8 || index % 5 === 0 || index === all.length - 1)
      .map(({ count, ...bin }) => questions({ [key]: bin }, count))
  const months = overview.months.filter(({ month }) => isIn(period, month))
  const cells = timing.promptnessByWeekdayAndHour.flatMap((day, weekday) =>
    day.map((cell, hour) => ({ ...cell, weekday, hour })),
  )
  return [
    questions({}, overview.questions),
    answers({}, overview.answers),
    ...['answered', 'unanswered', 'accepted', 'favourited'].map((status) =>
      questions({ status }, overview[status]),
    ),
    questions({ status: 'without-wait' }, latency.firstAnswer.questionsWithoutWait),
    answers({ status: 'not-after-question' }, latency.firstAnswer.answersNotAfterQuestion),
    ...some(months, (each) => each.newAuthors).flatMap(({ month, ...figures }) => [
      questions({ month }, figures.questions),
      answers({ month }, figures.answers),
      questions({ month, firstOfAuthor: true }, figures.newAuthors),
    ]),
    ...indexed(timing.questionsByHour).map(([hour, count]) => questions({ hour }, count)),
    ...indexed(timing.answersByHour).map(([hour, count]) => answers({ hour }, count)),
    ...indexed(timing.questionsByWeekday).map(([weekday, count]) => questions({ weekday }, count)),
    ...indexed(timing.answersByWeekday).map(([weekday, count]) => answers({ weekday }, count)),
    ...some(cells, (cell) => cell.questions).flatMap(({ weekday, hour, ...cell }) => [
      questions({ weekday, hour }, cell.questions),
      questions({ weekday, hour, answeredWithinSeconds: 86_400 }, cell.answered),
    ]),
    ...tags.topTags.slice(0, 9).map(({ tag, questions: count }) => questions({ tag }, count)),
    ...tags.tagTrends.map(({ tag, months: [first] }) =>
      questions({ tag, month: first.month }, first.questions),
    ),
    ...bins('wait', latency.waitHistogram),
    ...bins('acceptedWait', latency.acceptedHistogram),
    ...latency.answeredWithin
      .filter((_, index) => index % 3 === 0)
      .map(({ seconds, answered }) => questions({ answeredWithinSeconds: seconds }, answered)),
  ]
}

function wikiMarks(report, { period }) {
  const months = report.months.filter(({ month }) => isIn(period, month))
  const revisions = (each) => each.revisions
  return [
    [{}, report.revisions],
    [{ only: 'minor' }, report.minorRevisions],
    [{ only: 'anonymous' }, report.anonymousRevisions],
    [{ only: 'redirects' }, report.redirects],
    ...Object.entries(report.revisionsByYear).map(([time, count]) => [{ time }, count]),
    ...some(months, revisions).flatMap(({ month: time, ...figures }) => [
      [{ time }, figures.revisions],
      [{ time, only: 'minor' }, figures.minor],
      [{ time, only: 'anonymous' }, figures.anonymous],
    ]),
    ...report.namespaces.flatMap(({ namespace, revisions, redirects }) => [
      [{ namespace }, revisions],
      [{ namespace, only: 'redirects' }, redirects],
    ]),
    ...report.topContributors.slice(0, 9).map(({ name, revisions }) => [{ contributor: name }, revisions]),
    ...some(report.largestPages, revisions).map(({ id, revisions }) => [{ pageId: id }, revisions]),
    ...report.pageSizes.map(({ pages, ...pageSize }) => [{ pageSize }, pages]),
  ]
}

async function expectCounts(api, view, selection, marks) {
  const wrong = []
  for (const [mark, figure] of marks) {
    const rows = await api.count({ ...view, selection: { label: 'A mark', ...selection, mark } })
    if (rows !== figure) wrong.push(`${JSON.stringify(mark)} opens ${rows} rows, not ${figure}`)
  }
  expect(wrong).toEqual([])
}

describe("a site's marks open the rows that they count", () => {
  const random = siteFolder(randomSite(5, 1500))
  const narrowed = {
    period: { from: '2019-03', to: '2020-08' },
    tags: ['c#'],
    withoutOwnAnswers: true,
    timeZone: 'America/St_Johns',
  }

  // One of its questions has an answer from the month before.
  const january = { ...WHOLE_SITE, period: { from: '2020-01', to: '2020-01' } }

  test.each([
    ['in the whole site', random, [WHOLE_SITE]],
    ['in a narrowed one', random, [narrowed, { ...WHOLE_SITE, period: { from: '2019-06', to: '2019-06' } }]],
    ['at the edges of the definitions', siteFolder(AWKWARD_SITE), [WHOLE_SITE, january]],
  ])('%s', async (_, folder, scopes) => {
    const { api, open } = start()
    const { view } = await open(join(folder, 'Posts.xml'))
    for (const scope of scopes) {
      const report = {}
      for (const part of ['overview', 'latency', 'timing', 'tags']) {
        report[part] = await api.siteReport({ postsId: view.datasetId, scope }, part)
      }
      expect(report.latency.firstAnswer.count).toBeGreaterThan(0)
      await expectCounts(api, view, { report: 'stackexchange', scope }, siteMarks(report, scope))
    }
  })
})

test("a ranked post's row is where its body is", async () => {
  const { api, open, rows } = start()
  const { view } = await open(join(siteFolder(randomSite(6, 200)), 'Posts.xml'))
  const rankings = await api.siteReport({ postsId: view.datasetId, scope: WHOLE_SITE }, 'rankings')
  for (const { id, row } of [rankings.questionsByViews.top[0], rankings.answersByScore.bottom[0]]) {
    expect(await rows(view, ['Id'], row, 1)).toEqual([[row, String(id)]])
  }
})

describe('a wiki', () => {
  const pages = randomPages(2, 120)
  const wikiFile = (style) => fileOf(wikiXml(pages, style), 'syntheticwiki.xml')

  test.each(['full', 'old'])('has marks that open the rows that they count: %s export', async (style) => {
    const { api, open } = start()
    const { view } = await open(wikiFile(style))
    for (const scope of [WHOLE_WIKI, { period: { from: '2010-07', to: '2013-03' }, namespace: 0 }]) {
      const report = await api.wikiReport(view.datasetId, scope)
      expect(report.redirects).toBeGreaterThan(0)
      await expectCounts(api, view, { report: 'mediawiki', scope }, wikiMarks(report, scope))
    }
  })

  test.each(['full', 'old', 'stub'])('has the same report from its metadata: %s export', async (style) => {
    const { api, open } = start()
    const path = wikiFile(style)
    const [{ view }, reference] = await Promise.all([
      open(path, { metadataOnly: true }),
      calculated('wikipedia', path),
    ])
    expectSame(await api.wikiReport(view.datasetId, WHOLE_WIKI), reference)
    expect(await api.count({ ...view, search: '🌊' })).toBe(0)
  })
})
