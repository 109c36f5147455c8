import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { newFolder, range } from '../engine/helpers.ts'
import { calculated, checked, expectSame, figuresOf, period, printed, reported } from './compare.ts'
import {
  answer,
  AWKWARD_SITE,
  ODD_TAGS,
  PLANTED,
  question,
  randomSite,
  siteFiles,
  siteFolder,
} from './synthetic-sites.ts'
import { archiveOf, DAY, folderOf, HOUR } from './synthetic.ts'

const check = (path, ...flags) => checked('stackexchange', [path], flags)
const byMedian = (groups) => groups.toSorted((a, b) => a.medianSeconds - b.medianSeconds)
const within = (report, seconds) => report.answeredWithin.find((share) => share.seconds === seconds)
const hoursOf = (counts) => counts.flatMap((count, hour) => range(count, () => hour))

function fastestCell({ promptnessByWeekdayAndHour }) {
  const cells = promptnessByWeekdayAndHour.flatMap((day, weekday) =>
    day.map((cell, hour) => ({ ...cell, weekday, hour })),
  )
  return byMedian(cells)[0]
}

describe('a site with planted effects', () => {
  const path = siteFolder(randomSite(1, 4200))

  test('shows its fastest hour and its slow tag', async () => {
    const report = await check(path)
    expect(report.grain).toBe('weekday-and-hour')
    expect(fastestCell(report)).toMatchObject({ weekday: PLANTED.weekday, hour: PLANTED.hour, share: 1 })
    expect(byMedian(report.latencyByTag).at(-1).tag).toBe(PLANTED.slowTag)
    expect(report.topTags.map(({ tag }) => tag)).toEqual(expect.arrayContaining(ODD_TAGS))
    expect([report.topTags.length, report.distinctTags > 200]).toEqual([200, true])
  })

  test('moves that hour with the time zone', async () => {
    const report = await check(path, '--time-zone', 'Australia/Brisbane', '--without-own-answers')
    expect(fastestCell(report)).toMatchObject({ weekday: PLANTED.weekday + 1, hour: PLANTED.hour + 10 - 24 })
  })

  test.each([
    [[...period('2019-11', '2020-04'), '--time-zone', 'America/St_Johns', '--within', '5400']],
    [['--tag', 'c', '--trend-tag', 'topic-1', '--trend-tag', 'never-used', '--trend-tag', 'c']],
    [['--tag', 'null', '--tag', 'topic-0', '--within', '3600', '--time-zone', 'Asia/Kathmandu']],
    [[...period('2020-12', '2021-06'), '--tag', "o'clock", '--without-own-answers']],
  ])('narrowed by %j', async (flags) => {
    expect((await check(path, ...flags)).firstAnswer.count).toBeGreaterThan(10)
  })

  test.each([[period('2001-01', '2001-12')], [['--tag', 'c%']]])('has nothing under %j', async (flags) => {
    const report = await check(path, ...flags)
    expect(report).toMatchObject({ questions: 0, answers: 0, favourited: 0, meanViews: null, topTags: [] })
  })
})

describe('a site of awkward cases', () => {
  const path = siteFolder(AWKWARD_SITE)

  test('counts each as its definition says', async () => {
    const report = await check(path)
    expect(report).toMatchObject({
      dumpDate: '2020-04-10T00:00:00.000Z',
      undatedPosts: 3,
      questions: 7,
      answers: 8,
      users: null,
      authors: 5,
      answered: 5,
      accepted: 3,
      favourited: 1,
      firstAnswer: {
        count: 4,
        medianSeconds: (3600 + 86_400) / 2,
        withinHour: 2,
        withinDay: 3,
        answersNotAfterQuestion: 2,
        questionsWithoutWait: 1,
      },
      acceptedAnswer: { count: 1, medianSeconds: 7200 },
      usersByReputation: null,
    })
    expect(within(report, 86_400)).toMatchObject({ eligible: 6, answered: 4 })
    expect(report.months.map(({ answers }) => answers)).toEqual([1, 7, 0, 0, 0])
    expect(report.answersByScore.top[0]).toEqual({ id: 81, row: 14, title: null, value: 7 })
  })

  test("leaves out an asker's own answer, but not one of an absent owner", async () => {
    expect(await check(path, '--without-own-answers')).toMatchObject({
      answers: 7,
      answered: 4,
      accepted: 2,
      firstAnswer: { count: 4, answersNotAfterQuestion: 1, questionsWithoutWait: 0 },
    })
  })

  test('is summed up in a few lines without --json', async () => {
    const text = await printed('stackexchange', path)
    expect(text).toMatch(/median/i)
    expect(text).toMatch(/\b7 questions|questions\W+7\b/i)
    expect(text).not.toMatch(/undefined|NaN|\[object/)
    expect(text.split('\n').length).toBeLessThan(60)
  })
})

test('hours follow the clocks as they change, and months stay in UTC', async () => {
  const instants = [
    // The last moment of winter time and the first of summer time; the hour that autumn repeats.
    '2021-03-28T00:59:59.999',
    '2021-03-28T01:00:00.000',
    '2021-10-31T00:30:00.000',
    '2021-10-31T01:30:00.000',
    // Already a Monday in November, in Berlin.
    '2021-10-31T23:00:00.000',
  ]
  const path = siteFolder({ posts: instants.map((instant, index) => question(index + 1, instant)) })
  const report = await check(path, '--time-zone', 'Europe/Berlin')
  expect(hoursOf(report.questionsByHour)).toEqual([0, 1, 2, 2, 3])
  expect(report.questionsByWeekday).toEqual([1, 0, 0, 0, 0, 0, 4])
  expect(report.months.at(-1)).toMatchObject({ month: '2021-10', questions: 3 })
  // With no answers at all, the dump has no ParentId either.
  expect(report).toMatchObject({ unanswered: 5, meanAnswers: 0, firstAnswer: { medianSeconds: null } })
})

test('a site of one question, with no tags or title', async () => {
  const posts = [question(1, Date.UTC(2020, 1, 29), { Tags: undefined, Title: undefined, FavoriteCount: 0 })]
  const report = await check(siteFolder({ posts }))
  expect(report).toMatchObject({ questions: 1, distinctTags: 0, favourited: null, grain: 'weekday' })
  expect(within(report, 3600)).toMatchObject({ eligible: 0, share: null })
})

test('tags, titles and names that look like numbers stay text', async () => {
  const asked = Date.UTC(2020, 0)
  const texts = ['1.50', '2', 'NA']
  const posts = texts.map((Title, index) => question(index + 1, asked, { Title, Tags: ['2014'] }))
  const users = texts.map((DisplayName, index) => ({ Id: index + 1, CreationDate: asked, DisplayName }))
  const report = await check(siteFolder({ posts, users }, 'pipes'))
  expect(report.topTags).toEqual([{ tag: '2014', questions: 3 }])
  expect(report.questionsByScore.top.map(({ title }) => title)).toEqual(texts)
  expect(report.usersByReputation.map(({ name }) => name)).toEqual(texts)
})

test('a wait of eleven years falls in the bin that has no end', async () => {
  const asked = Date.UTC(2009, 0)
  const report = await check(siteFolder({ posts: [question(1, asked), answer(2, 1, asked + 4000 * DAY)] }))
  expect(report.waitHistogram.at(-1)).toMatchObject({ upToSeconds: null, count: 1 })
})

test('hours are fine enough once exactly half of them have 20 questions', async () => {
  const posts = range(240, (index) =>
    question(index + 1, Date.UTC(2020, index ? 1 : 0) + (index % 12) * HOUR),
  )
  const path = siteFolder({ posts })
  expect((await check(path)).grain).toBe('hour')
  expect((await check(path, ...period('2020-02', '2020-02'))).grain).toBe('weekday')
})

describe('layouts', () => {
  const files = siteFiles(randomSite(2, 700, { favourites: false }), 'pipes')
  const folder = newFolder()
  const paths = {
    'one.stackexchange.com': archiveOf(files, 'one.stackexchange.com.7z', folder),
    'three.stackexchange.com': folderOf(
      siteFiles(randomSite(3, 90)),
      join(folder, 'three.stackexchange.com'),
    ),
  }
  for (const [name, xml] of Object.entries(siteFiles(randomSite(4, 60)))) {
    archiveOf({ [name]: xml }, `two.stackexchange.com-${name.replace('.xml', '.7z')}`, folder)
  }
  paths['two.stackexchange.com'] = join(folder, 'two.stackexchange.com-Posts.7z')

  test('an archive, with tags between pipes and no favourites', async () => {
    expect(await check(paths['one.stackexchange.com'])).toMatchObject({
      site: { address: 'one.stackexchange.com' },
      grain: 'hour',
      favourited: null,
      questionsByFavourites: null,
    })
  })

  test('an archive of posts finds that of the users beside it', async () => {
    expect(await check(paths['two.stackexchange.com'])).toMatchObject({ questions: 60, users: 401 })
  })

  test('a folder of many sites gives each its own report, in the same scope', async () => {
    const flags = ['--tag', 'c#']
    const { sites } = await reported('stackexchange', folder, ...flags)
    expect(sites.map(({ site }) => site.address).sort()).toEqual(Object.keys(paths).sort())
    for (const report of sites) {
      expectSame(figuresOf(report), await calculated('stackexchange', paths[report.site.address], ...flags))
    }
  })
})
