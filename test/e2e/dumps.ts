import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const MARKUP = '</script><img src=x><!-- & "so" on'
const MINUTE = 60_000

const escape = (text) =>
  String(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;')
const row = (fields) =>
  `<row ${Object.entries(fields)
    .map(([name, value]) => `${name}="${escape(value)}"`)
    .join(' ')} />\n`
const table = (root, rows) =>
  `<?xml version="1.0" encoding="utf-8"?>\n<${root}>\n${rows.map(row).join('')}</${root}>\n`
const stamp = (time) => new Date(time).toISOString().slice(0, -1)

/**
 * A question at noon UTC on each of the first ten days of each month, from January 2020. Odd days ask about hops:
 * the asker answers after `ownMinutes`, and another after 30 minutes. Even days ask about malt, and wait three days,
 * except the tenth, which is never answered. The first question also has an answer from before it, and the best score.
 */
function posts(months, ownMinutes) {
  const rows = []
  const add = (PostTypeId, time, fields) =>
    rows.push({
      Id: rows.length + 1,
      PostTypeId,
      CreationDate: stamp(time),
      Score: 1,
      Body: '<p>Text</p>',
      ...fields,
    })
  for (let month = 0; month < months; month++) {
    for (let day = 1; day <= 10; day++) {
      const asked = Date.UTC(2020, month, day, 12)
      const first = rows.length === 0 && {
        Title: MARKUP,
        Body: `<p style="color: red"><b>Bold</b> ${escape(MARKUP)}</p>`,
        Score: 50,
      }
      const Tags = day % 2 ? '|hops|' : '|malt|'
      const ParentId = add(1, asked, { OwnerUserId: 1, Title: `Day ${day}`, Tags, ViewCount: day, ...first })
      const answer = (minutes, OwnerUserId) => add(2, asked + minutes * MINUTE, { ParentId, OwnerUserId })
      if (first) answer(-60, 2)
      if (day % 2) answer(ownMinutes, 1)
      if (day < 10) answer(day % 2 ? 30 : 3 * 24 * 60, 2)
    }
  }
  return table('posts', rows)
}

const users = () =>
  table(
    'users',
    ['Asker', MARKUP, 'Lurker'].map((DisplayName, index) => ({
      Id: index + 1,
      Reputation: 100 - index,
      CreationDate: stamp(Date.UTC(2020, index === 2 ? 5 : 0, 1)),
      DisplayName,
      UpVotes: index,
      DownVotes: 0,
    })),
  )

/** Packs a site as Stack Exchange does, and gives the archive's path. */
export function writeSite(folder, name, { months = 24, ownMinutes = 10 } = {}) {
  const unpacked = join(folder, 'unpacked')
  mkdirSync(unpacked, { recursive: true })
  writeFileSync(join(unpacked, 'Posts.xml'), posts(months, ownMinutes))
  writeFileSync(join(unpacked, 'Users.xml'), users())
  const path = join(folder, `${name}.stackexchange.com.7z`)
  execFileSync('7zz', ['a', path, 'Posts.xml', 'Users.xml'], { cwd: unpacked })
  rmSync(unpacked, { recursive: true })
  return path
}

/** Page `n` has `n` revisions, one a year from 2010. The first of each is anonymous, and page 3 is a talk page. */
export function wikiXml(pageIds, base = 'https://wiki.example.org/wiki/Main_Page') {
  const revision = (page, index) =>
    `<revision><id>${page * 100 + index}</id><timestamp>${2010 + index}-03-01T00:00:00Z</timestamp>` +
    `<contributor>${index ? '<username>Editor</username><id>7</id>' : '<ip>192.0.2.1</ip>'}</contributor>` +
    `${index === 1 ? '<minor/>' : ''}<text>${'x'.repeat(10 * page)}</text></revision>`
  const page = (id) =>
    `<page><title>${id === 3 ? 'Talk:' : ''}Why ${id}?</title><ns>${id === 3 ? 1 : 0}</ns><id>${id}</id>` +
    `${Array.from({ length: id }, (_, index) => revision(id, index)).join('')}</page>\n`
  return (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n' +
    `<siteinfo><sitename>Testwiki</sitename><base>${base}</base><namespaces><namespace key="0" />` +
    `<namespace key="1">Talk</namespace></namespaces></siteinfo>\n${pageIds.map(page).join('')}</mediawiki>\n`
  )
}
