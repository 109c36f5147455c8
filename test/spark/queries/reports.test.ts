import { globSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { WHOLE_SITE } from '../../../src/contract/stack-exchange.ts'
import { planeTable } from '../../../src/engine/samples/airline.ts'
import { fileOf, newFolder } from '../../engine/helpers.ts'
import { start } from '../../engine/service.ts'
import { expectSame, reported, sluice } from '../../reports/compare.ts'
import { SEED, yearCsv } from '../../reports/flight-files.ts'
import { randomSite, siteFolder } from '../../reports/synthetic-sites.ts'
import { randomPages, wikiXml } from '../../reports/synthetic-wikis.ts'
import { noSharedData, sharedData } from '../../shared-data.ts'
import { cluster } from './cluster.ts'

await sluice('cluster', 'add', 'test', cluster.url, '--storage', cluster.storage)

/** `margin` is for a regression, whose sums cancel. */
async function expectLocalReport(kind, args, margin = 0) {
  const [remote, local] = await Promise.all([
    reported(kind, ...args, '--cluster', 'test'),
    reported(kind, ...args),
  ])
  expectSame(remote, local, margin)
  return remote
}

const SITES = noSharedData
  ? [siteFolder(randomSite(1, 400))]
  : globSync(['conlang*', '7z/*'].map((pattern) => sharedData('stackexchange', pattern)))

function generatedFlights() {
  const folder = newFolder()
  for (const year of [2003, 2004]) writeFileSync(join(folder, `${year}.csv`), yearCsv(year, 4000))
  return [folder, '--planes', fileOf(planeTable(SEED), 'planes.csv')]
}

describe.concurrent('the command line gives the local report', () => {
  test.for(SITES)('of the site %s', async (site) => {
    const report = await expectLocalReport('stackexchange', [site, '--time-zone', 'Europe/Berlin'])
    expect(report.questions).toBeGreaterThan(10)
  })

  test('of a wiki', async () => {
    const report = await expectLocalReport('wikipedia', [fileOf(wikiXml(randomPages(2, 200)), 'wiki.xml')])
    expect(report.pages).toBeGreaterThan(100)
  })

  test('of flights', async () => {
    const airline = (name) => sharedData('airline', name)
    const real = () => [
      ...['1987.csv', '20040325.csv', '2008.csv'].map(airline),
      '--planes',
      airline('plane-data-ragged.csv'),
    ]
    const report = await expectLocalReport('flights', noSharedData ? generatedFlights() : real(), 1e-7)
    expect(report.ageModel.rows).toBeGreaterThan(100)
  })
})

test('a report within a scope, and the rows behind its marks, are the local ones', async () => {
  const { api, open, rows } = start()
  const site = siteFolder(randomSite(3, 300))
  const usersId = (await open(join(site, 'Users.xml'))).view.datasetId
  const scope = { ...WHOLE_SITE, tags: ['c#'], withoutOwnAnswers: true }
  const [remote, local] = await Promise.all(
    [cluster, undefined].map(async (each) => {
      const { view } = await open({ path: join(site, 'Posts.xml'), cluster: each })
      const selection = {
        label: '',
        report: 'stackexchange',
        scope,
        mark: { posts: 'questions', firstOfAuthor: true },
      }
      return {
        overview: await api.siteReport({ postsId: view.datasetId, usersId, scope }, 'overview'),
        firsts: await rows({ ...view, selection }, ['Id', 'Tags']),
      }
    }),
  )
  expect(local.firsts.length).toBeGreaterThan(2)
  expectSame(remote, local)
})
