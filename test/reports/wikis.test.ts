import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { fileOf } from '../engine/helpers.ts'
import { checked, period, printed } from './compare.ts'
import { hugePage, PLANTED, randomPages, wikiXml } from './synthetic-wikis.ts'
import { archiveOf, folderOf } from './synthetic.ts'

const check = (path, ...flags) => checked('wikipedia', [path], flags)
const wikiFile = (pages, style?) => fileOf(wikiXml(pages, style), 'syntheticwiki-pages-meta-history.xml')
const bzip2 = (input) => execFileSync('bzip2', { input })
const revisionsOf = (pages) => pages.flatMap(({ revisions }) => revisions)

const PAGES = randomPages(1, 240)
const REVISIONS = revisionsOf(PAGES)
/** Known from the generator, without reading any XML. */
const TOTALS = {
  pages: PAGES.length,
  revisions: REVISIONS.length,
  redirects: PAGES.filter(({ redirect }) => redirect).length,
  minorRevisions: REVISIONS.filter(({ minor }) => minor).length,
  anonymousRevisions: REVISIONS.filter(({ ip }) => ip).length,
  contributors: new Set(REVISIONS.flatMap(({ name }) => name ?? [])).size,
  textBytes: Buffer.byteLength(REVISIONS.map(({ text }) => text ?? '').join('')),
  repeatedRevisions: 0,
}

describe('a full history', () => {
  const path = wikiFile(PAGES)

  test('shows its totals, its busiest name and page, and its quiet year', async () => {
    const report = await check(path)
    expect(report).toMatchObject(TOTALS)
    expect(report.topContributors[0].name).toBe(PLANTED.busiestName)
    expect(report.mostEditedPages[0]).toMatchObject({ id: PLANTED.busiestPage, revisions: 300 })
    expect(Object.keys(report.revisionsByYear)).toEqual(['2010', '2011', '2013', '2014'])
    expect(report.months).toContainEqual({ month: '2012-06', revisions: 0, minor: 0, anonymous: 0 })
  })

  test.each([
    [period('2010-12', '2013-01')],
    [['--namespace', '0']],
    [['--namespace', '10', ...period('2014-02', '2014-09')]],
  ])('narrowed by %j', async (flags) => {
    const { revisions } = await check(path, ...flags)
    expect([revisions > 10, revisions < TOTALS.revisions]).toEqual([true, true])
  })

  test('has nothing in an unused namespace', async () => {
    expect(await check(path, '--namespace', '14')).toMatchObject({ pages: 0, medianPageBytes: null })
  })

  test('is summed up in a few lines without --json', async () => {
    const text = await printed('wikipedia', path)
    expect(text).toMatch(/\b240 pages|pages\W+240\b/i)
    expect(text).not.toMatch(/undefined|NaN|\[object/)
    expect(text.split('\n').length).toBeLessThan(60)
  })
})

test('an old export has its namespaces in the titles, and bare redirects', async () => {
  const report = await check(wikiFile(PAGES, 'old'))
  expect(report).toMatchObject(TOTALS)
  for (const number of [0, 1, 3, 10]) {
    expect(report.namespaces.find(({ namespace }) => namespace === number).pages).toBe(
      PAGES.filter(({ namespace }) => namespace === number).length,
    )
  }
})

test('a stub dump has the sizes that it states', async () => {
  expect(await check(wikiFile(PAGES, 'stub'))).toMatchObject(TOTALS)
})

test('a dump with text has the sizes of its text, whatever it states', async () => {
  const xml = wikiXml(PAGES)
    .replace(/<text bytes="\d+" xml/g, '<text bytes="5" xml')
    .replaceAll('<text deleted', '<text bytes="900" deleted')
  expect(await check(fileOf(xml, 'syntheticwiki.xml'))).toMatchObject(TOTALS)
})

test('names, titles and texts that look like numbers stay text', async () => {
  const texts = ['1.50', 'null', '2']
  const pages = texts.map((text, index) => ({
    id: index + 1,
    title: text,
    namespace: 0,
    revisions: [{ id: index + 1, time: Date.UTC(2020, 0), name: text, text }],
  }))
  const report = await check(wikiFile(pages))
  expect(report.largestPages.map(({ title }) => title)).toEqual(texts)
  expect(report).toMatchObject({ contributors: 3, textBytes: 9 })
  expect(report.pageSizes.map(({ pages }) => pages)).toEqual([0, 1, 0, 2])
})

test('a revision that is there three times has two further copies', async () => {
  const revisions = [{ id: 1, time: Date.UTC(2020, 0), name: 'Synthetic', text: 'synthetic' }]
  const page = { id: 1, title: 'Synthetic', namespace: 0, revisions }
  expect(await check(wikiFile([page, page, page]))).toMatchObject({
    pages: 1,
    revisions: 3,
    repeatedRevisions: 2,
  })
})

test('a page with over 10 MB of revisions, in a 7z archive', async () => {
  const xml = wikiXml([...PAGES.slice(0, 5), hugePage(1000), ...PAGES.slice(5, 10)])
  const report = await check(archiveOf({ 'syntheticwiki.xml': xml }, 'syntheticwiki.xml.7z'))
  expect(report.textBytes).toBeGreaterThan(10 * 2 ** 20)
  expect(report.largestPages[0]).toMatchObject({ id: 1000, bytes: 100_000 + 2 * 119, revisions: 120 })
})

describe('parts', () => {
  const named = (part) => `syntheticwiki-20200101-pages-articles-multistream${part}.bz2`
  const middle = Buffer.from(wikiXml(PAGES.slice(90, 170)))
  const parts = {
    [named('1.xml-p1p100')]: bzip2(wikiXml(PAGES.slice(0, 100))),
    [named('2.xml-p91p170')]: Buffer.concat([middle.subarray(0, 5000), middle.subarray(5000)].map(bzip2)),
    [named('3.xml-p171p240')]: bzip2(wikiXml(PAGES.slice(170))),
  }
  const index = { [named('-index1.txt-p1p100')]: bzip2('600:1:Synthetic 1\n600:2:Synthetic 2\n') }
  const folder = folderOf({ ...parts, ...index })
  const pathsOf = (files) => Object.keys(files).map((name) => join(folder, name))

  test.each([
    ['their folder', [folder]],
    ['a list', pathsOf({ ...index, ...parts }).reverse()],
  ])('given as %s are one wiki, without the index and with the overlap counted', async (_, inputs) => {
    const repeated = revisionsOf(PAGES.slice(90, 100)).length
    expect(await checked('wikipedia', inputs, [], pathsOf(parts))).toMatchObject({
      pages: TOTALS.pages,
      revisions: TOTALS.revisions + repeated,
      repeatedRevisions: repeated,
    })
  })
})
