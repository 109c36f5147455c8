import { expect, test } from 'vitest'
import { WHOLE_SITE } from '../../src/contract/stack-exchange.ts'
import { prepareSiteFacts } from '../../src/engine/reports/stack-exchange/facts.ts'
import { SITE_PARTS, siteReport } from '../../src/engine/reports/stack-exchange/index.ts'
import { posts, POSTS_END } from '../../src/engine/samples/posts.ts'
import { database, read } from '../engine/helpers.ts'

test('a site that is joined in slices gives the same report', async () => {
  const orphans = ['', 'ParentId="-5"', 'ParentId="99999"'].map(
    (parent, id) =>
      `<row Id="${9000 + id}" PostTypeId="2" ${parent} CreationDate="2014-02-01T00:00:00.000"/>`,
  )
  const xml = [...posts(1, { withBodies: false }).take(3000), ...orphans, POSTS_END].join('')
  const reports = []
  for (const postsPerSlice of [Infinity, 400]) {
    const table = await read(xml)
    await prepareSiteFacts(database, table, undefined, postsPerSlice)
    const parts = []
    for (const part of SITE_PARTS)
      parts.push(await siteReport(database, { posts: table, scope: WHOLE_SITE }, part))
    reports.push(parts)
  }
  expect(reports[1]).toEqual(reports[0])
  expect(reports[1][0].questions + reports[1][0].answers).toBe(3002)
})
