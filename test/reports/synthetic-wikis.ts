import { range } from '../engine/helpers.ts'
import { DAY, escaped, HOUR, randomFrom, SYNTHETIC } from './synthetic.ts'

const NAMESPACES = {
  '-1': 'Special',
  0: '',
  1: 'Talk',
  2: 'User',
  3: 'User talk',
  10: 'Modèle',
  14: 'Unused',
}
/** Names that a careless reader would take for a missing value, a number or an address. */
const ODD_NAMES = ['null', 'NA', '007', '7', "O'Brien & <Sons>", 'Émile', 'émile', '192.0.2.xxx']
/** Their UTF-8 lengths differ from their lengths in characters, in UTF-16 and as escaped. */
const WORDS = ['synthetic', ' ', '\n', '<ref>', '&amp;', 'é', '水', '🌊', '"']

export const PLANTED = { busiestName: 'Synthetic bot', busiestPage: 40 }

function contributorXml({ name, ip }) {
  if (name) return `<contributor><username>${escaped(name)}</username><id>1</id></contributor>`
  return ip ? `<contributor><ip>${ip}</ip></contributor>` : '<contributor deleted="deleted" />'
}

function textXml({ id, text }, style) {
  if (text === null) return '<text deleted="deleted" />'
  const bytes = style === 'old' ? '' : ` bytes="${Buffer.byteLength(text)}"`
  if (style === 'stub') return `<text${bytes} id="${id}" />`
  return text ? `<text${bytes} xml:space="preserve">${escaped(text)}</text>` : `<text${bytes} />`
}

const revisionXml = (revision, style) => `    <revision>
      <id>${revision.id}</id>
      <timestamp>${new Date(revision.time).toISOString().slice(0, 19)}Z</timestamp>
      ${contributorXml(revision)}${revision.minor ? '\n      <minor />' : ''}
      ${textXml(revision, style)}
    </revision>\n`

function pageXml({ id, title, namespace, redirect, revisions }, style) {
  const old = style === 'old'
  const fields = [
    `<title>${escaped(title)}</title>`,
    !old && `<ns>${namespace}</ns>`,
    `<id>${id}</id>`,
    redirect && (old ? '<redirect />' : '<redirect title="Synthetic" />'),
  ]
  const head = fields.filter(Boolean).map((field) => `    ${field}\n`)
  return `  <page>\n${head.join('')}${revisions.map((each) => revisionXml(each, style)).join('')}  </page>\n`
}

/** A `full` export, a `stub` that only states each text's size, or an `old` one with no `<ns>` and no sizes. */
export function wikiXml(pages, style = 'full') {
  const version = style === 'old' ? '0.4' : '0.11'
  const namespaces = Object.entries(NAMESPACES).map(([key, name]) =>
    name ? `<namespace key="${key}">${name}</namespace>` : `<namespace key="${key}" />`,
  )
  return `<mediawiki xmlns="http://www.mediawiki.org/xml/export-${version}/" version="${version}" xml:lang="en">
  ${SYNTHETIC}
  <siteinfo>
    <sitename>Synthetic wiki</sitename>
    <base>https://synthetic.invalid/wiki/Main_Page</base>
    <namespaces>
      ${namespaces.join('\n      ')}
    </namespaces>
  </siteinfo>
${pages.map((page) => pageXml(page, style)).join('')}</mediawiki>\n`
}

function randomContributor(random) {
  if (random.chance(0.2)) return { name: PLANTED.busiestName }
  if (random.chance(0.25)) return { ip: random.pick([`192.0.2.${random.below(200)}`, '2001:db8::1']) }
  if (random.chance(0.05)) return {}
  return { name: random.chance(0.2) ? random.pick(ODD_NAMES) : `Synthetic ${random.below(160)}` }
}

function randomText(random) {
  if (random.chance(0.08)) return random.pick([null, '', ' \n', 'NA', 'null', '007'])
  return range(random.logUniform(1, 300), () => random.pick(WORDS)).join('')
}

/** Pages with histories from 2010 on. Nothing happens in 2012. */
export function randomPages(seed, count) {
  const random = randomFrom(seed)
  let lastId = 0
  return range(count, (index) => {
    const id = index + 1
    const namespace = random.pick([0, 0, 0, 1, 2, 3, 10])
    // In the main namespace, only a known name before a colon would make a prefix.
    const name = random.pick(['Synthetic', 'Synthetic: Talk:', 'Talk', 'Talking:', 'Ünï & <co>'])
    const revisions = range(id === PLANTED.busiestPage ? 300 : 1 + random.skewed(25), (turn) => ({
      id: ++lastId,
      // Imported revisions make a page's order differ from that of its dates. The turn keeps the dates apart.
      time:
        Date.UTC(random.pick([2010, 2011, 2013, 2014]), 0) +
        random.below(364) * DAY +
        23 * HOUR +
        turn * 1000,
      minor: random.chance(0.3),
      text: randomText(random),
      ...randomContributor(random),
    }))
    const title = `${namespace ? `${NAMESPACES[namespace]}:` : ''}${name} ${id}`
    return { id, title, namespace, redirect: random.chance(0.15), revisions }
  })
}

/** A page whose revisions come to 12 MB, and of which each is two bytes longer than the one before. */
export const hugePage = (id) => ({
  id,
  title: 'Synthetic giant',
  namespace: 0,
  revisions: range(120, (turn) => ({
    id: 1_000_000 + turn,
    time: Date.UTC(2015, 0) + turn * DAY,
    name: 'Synthetic giant',
    text: 'synthetic\n'.repeat(10_000) + 'é'.repeat(turn),
  })),
})
