import { expect, test } from 'vitest'
import { pageFile } from '../../src/renderer/reports/export/page.ts'
import { tidyAddress, wikiLink } from '../../src/renderer/reports/links.ts'
import { monthsAcross, spanOf } from '../../src/renderer/reports/months.ts'
import { formatWait } from '../../src/renderer/reports/site/waits.ts'

test.each([
  [0.003, '0.003 seconds'],
  [59.7, '1 minute'],
  [3599, '1 hour'],
  [31_924.5, '8.9 hours'],
  [86_400, '1 day'],
  [604_800, '1 week'],
  [1_246_911, '14 days'],
  [63_115_200, '2 years'],
  [null, '–'],
])('a wait of %s seconds reads %s', (seconds, text) => expect(formatWait(seconds)).toBe(text))

test.each([
  [' HTTP://Beer.StackExchange.com/ ', 'beer.stackexchange.com'],
  ['example.org/qa/?tab=new', 'example.org/qa'],
  ['javascript:alert(1)', ''],
  ['file:///notes.txt', ''],
  ['beer.stackexchange.com@example.org', ''],
])('the address %s becomes "%s"', (typed, address) => expect(tidyAddress(typed)).toBe(address))

test.each([
  ['http://example.org/wiki/Main_Page', 'AC/DC $& 100%', 'https://example.org/wiki/AC/DC_%24%26_100%25'],
  ['https://example.org/index.php?title=Main_Page', 'A & B', 'https://example.org/index.php?title=A_%26_B'],
  ['javascript:alert(1)', 'A', undefined],
  ['', 'A', undefined],
])('a link from %s to %s', (base, title, link) => expect(wikiLink(base, title)).toBe(link))

test('months run evenly, and a period is clipped to them', () => {
  const months = monthsAcross(['2021-02', '2020-11'])
  expect(months).toEqual(['2020-11', '2020-12', '2021-01', '2021-02'])
  expect(spanOf(months, { from: '2021-01', to: '2021-12' })).toEqual([2, 3])
  expect(spanOf(months, { from: '2019-01', to: '2019-12' })).toBeUndefined()
})

test('exported pages get plain, distinct names', () => {
  expect(pageFile('../A b', [])).toBe('site--a-b.html')
  expect(pageFile('Beer', ['site-beer.html'])).toBe('site-beer-2.html')
})
