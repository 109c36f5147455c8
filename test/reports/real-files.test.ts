import { readFileSync } from 'node:fs'
import { beforeEach, expect, test } from 'vitest'
import { noSharedData, sharedData } from '../shared-data.ts'
import { checked, expectSame, period } from './compare.ts'

beforeEach(({ skip }) => skip(Boolean(noSharedData), noSharedData || undefined))

const SITES = [
  'stackexchange/7z/beer.stackexchange.com.7z',
  'stackexchange/7z/chess.meta.stackexchange.com.7z',
  'stackexchange/conlang.meta-2020',
]
const WIKIS = [
  'mediawiki/aawiki-20260101-pages-meta-history.xml.7z',
  'mediawiki/aawiki-20260101-pages-meta-current.xml.bz2',
  'mediawiki/bgwiki-latest-pages-articles-shortened.xml.bz2',
  'mediawiki/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2',
  'mediawiki/pages-articles-p2566p2583.multistream.xml.bz2',
  'mediawiki/pages-articles-p2566p2583.xml.bz2',
]

const expected = () => JSON.parse(readFileSync(sharedData('expected.json'), 'utf8'))
const keysOf = (model, object) => Object.fromEntries(Object.keys(model).map((key) => [key, object[key]]))

test('every site and wiki that has known answers is listed here', () => {
  const known = Object.keys(expected()).filter((name) => /^(stackexchange|mediawiki)\//.test(name))
  expect(known.sort()).toEqual([...SITES, ...WIKIS].sort())
})

test.each(SITES)('%s', async (name) => {
  const report = await checked('stackexchange', [sharedData(name)])
  const known = expected()[name]
  const figures = {
    ...keysOf(known, report),
    firstAnswer: keysOf(known.firstAnswer, report.firstAnswer),
    topTags: report.topTags.slice(0, known.topTags.length),
  }
  // The known answers are rounded to the millisecond.
  expectSame(figures, known, 0.000_501)
})

test.each(WIKIS)('%s', async (name) => {
  const known = expected()[name]
  expect(keysOf(known, await checked('wikipedia', [sharedData(name)]))).toEqual(known)
})

test('a real site, narrowed in every way', async () => {
  const flags = [...period('2013-01', '2019-06'), '--tag', 'discussion', '--without-own-answers']
  const report = await checked(
    'stackexchange',
    [sharedData(SITES[1])],
    [...flags, '--time-zone', 'Asia/Kolkata'],
  )
  expect(report.questions).toBeGreaterThan(50)
})

test('a real history, narrowed in every way', async () => {
  const flags = [...period('2006-03', '2008-02'), '--namespace', '2']
  expect((await checked('wikipedia', [sharedData(WIKIS[0])], flags)).revisions).toBeGreaterThan(20)
})
