import { execFileSync } from 'node:child_process'
import { resolve, sep } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { newDownloadSettings } from '../../src/contract/feeds/download.ts'
import { listedFiles } from '../../src/contract/feeds/download-list.ts'
import { Hosts } from '../../src/engine/download/hosts.ts'
import { downloadKind } from '../../src/engine/download/kind.ts'

// Nothing here makes a request.
const AT = 'https://example.test'
const namesOf = (...lines) => listedFiles(lines).map(({ name }) => name)

test.each([
  '{1987..2008}.csv.bz2',
  '{01..12}',
  '{8..011}',
  '{0..10}',
  '{3..1}',
  '{5..5}',
  '{2019..2020}-{09..11}.{csv,json}',
])('%s stands for what it does in bash', (pattern) => {
  const words = execFileSync('bash', ['-c', `echo ${pattern}`], { encoding: 'utf8' })
    .trim()
    .split(' ')
  expect(listedFiles([`${AT}/${pattern}`]).map(({ url }) => url.href)).toEqual(
    words.map((word) => `${AT}/${word}`),
  )
})

test.each([
  [[`${AT}/a/b%20c.csv?token=1#top`], ['b c.csv']],
  [[`${AT}/x/{2019..2020}/all/data.csv`], ['2019/all/data.csv', '2020/all/data.csv']],
  [[`${AT}/get?year={8..9} y/200{8..9}.csv`], ['y/2008.csv', 'y/2009.csv']],
  [
    [`${AT}/10:30.csv`, `${AT}/100%.csv`],
    ['10_30.csv', '100%.csv'],
  ],
  [['# a comment', '', ` ${AT}/a.csv\r`, `${AT}/a.csv`], ['a.csv']],
])('%j is saved as %j', (lines, names) => expect(namesOf(...lines)).toEqual(names))

test.each([
  [`${AT}/{1..999999999999}`, 'over the limit of 10,000 files'],
  [`${AT}/{1..100}-{1..100}`, 'over the limit of 10,000 files'],
  [`${AT}/{a..z}`, '{a..z} is neither a range'],
  [`${AT}/{1..3.csv`, 'no partner'],
  ['ftp://example.test/a', 'starts with https:// or http://'],
  ['example.test/a', 'starts with https:// or http://'],
  ['https://ann:secret@example.test/a', 'cannot hold a user or a password'],
  [`${AT}/folder/`, "no file's name"],
  [`${AT}/..%2F..%2Fa`, 'out of the folder'],
  [`${AT}/..%5Ca`, 'out of the folder'],
  [`${AT}/a ../a`, 'out of the folder'],
  [`${AT}/a /etc/a`, 'an empty part'],
  [`${AT}/a%00b`, 'control character'],
  [`${AT}/.profile`, 'start with a dot'],
  [`${AT}/Sluice-Catalog.json`, 'keeps its rules'],
  [`${AT}/nul.csv`, 'Windows'],
  [`${AT}/${'é'.repeat(128)}`, 'over 255 bytes'],
  [`${AT}/{1..3} a.csv`, 'same ranges'],
  [`${AT}/a ${AT}/b`, 'one URL'],
])('%s is refused with its line', (line, words) => {
  expect(() => namesOf(`${AT}/first`, line)).toThrow(/^Line 2: /)
  expect(() => namesOf(`${AT}/first`, line)).toThrow(words)
})

test('the limit itself is allowed', () => expect(namesOf(`${AT}/{1..100}-{1..100}`)).toHaveLength(10_000))

test.each([
  [`${AT}/a/x.csv`, `${AT}/b/x.csv`],
  [`${AT}/x.csv`, `${AT}/X.CSV`],
  [`${AT}/%C3%A9`, `${AT}/e%CC%81`],
  [`${AT}/a:b`, `${AT}/a_b`],
  [`${AT}/x?v={1..2}`, ''],
  [`${AT}/{1..2}/x`, `${AT}/2`],
])('%s and %s collide', (...lines) => expect(() => namesOf(...lines)).toThrow('would both take the name'))

test('whatever is accepted stays in the folder', async () => {
  const piece = fc.constantFrom(
    '..',
    '.',
    '/',
    '\\',
    '%2e',
    '%2f',
    '%5c',
    'a',
    'b',
    'C:',
    '{a,..}',
    '{a,b}',
    ' ',
    '~',
  )
  let accepted = 0
  const check = (pieces) => {
    const settings = { ...newDownloadSettings(), folder: '/store' }
    settings.source.urls = [`${AT}/${pieces.join('')}`]
    if (!downloadKind.schema.safeParse(settings).success) return
    accepted++
    for (const name of namesOf(...settings.source.urls)) {
      expect(resolve('/store', name).startsWith(resolve('/store') + sep)).toBe(true)
      expect(name).not.toMatch(/[\\:]/)
    }
  }
  await fc.assert(fc.property(fc.array(piece, { maxLength: 6 }), check), { seed: 7, numRuns: 2000 })
  expect(accepted).toBeGreaterThan(100)
})

test.each([
  ['a.test', true],
  ['A.TEST:443', true],
  ['x.y.b.test', true],
  ['a.test:8443', false],
  ['x.a.test', false],
  ['b.test', false],
  ['xb.test', false],
  ['b.test.c.test', false],
])('with a.test and *.b.test named, %s is allowed: %s', (host, isAllowed) => {
  const follow = () =>
    new Hosts(['a.test', '*.B.test']).requireAllowed(new URL(AT), new URL(`https://${host}`), 'It leads')
  if (isAllowed) expect(follow).not.toThrow()
  else expect(follow).toThrow('does not name')
})

test('what a feed touches lists every host and no query, also while it is unfinished', () => {
  const blank = newDownloadSettings()
  expect(downloadKind.reach(blank).reads).toEqual([])
  const urls = [`${AT}/{1..30}.csv`, 'https://other.test/a.csv?signature=abc']
  expect(
    downloadKind.reach({ ...blank, source: { from: 'list', urls }, allowedHosts: ['*.b.test'] }).reads,
  ).toEqual([`30 files at ${AT}`, 'https://other.test/a.csv', '*.b.test, if led there'])
})
