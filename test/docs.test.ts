import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Slugger from 'github-slugger'
import { marked } from 'marked'
import { expect, test } from 'vitest'

const ROOT = join(import.meta.dirname, '..')
const pages = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'))

function tokensOf(path, ...types) {
  const found = []
  marked.walkTokens(marked.lexer(readFileSync(path, 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token)
  })
  return found
}

function leadsSomewhere(from, link) {
  const [file, heading] = link.split('#')
  const path = file ? join(dirname(from), file) : from
  if (!existsSync(path)) return false
  const slugger = new Slugger()
  return !heading || tokensOf(path, 'heading').some(({ text }) => slugger.slug(text) === heading)
}

test.each(['README.md', ...pages.map((name) => `docs/${name}`)])(
  'every link in %s leads somewhere',
  (name) => {
    const path = join(ROOT, name)
    const links = tokensOf(path, 'link', 'image').map(({ href }) => href)
    expect(links.filter((link) => !/^\w+:/.test(link) && !leadsSomewhere(path, link))).toEqual([])
  },
)

test('the contents list every page', () => {
  const listed = tokensOf(join(ROOT, 'docs/README.md'), 'link').map(({ href }) => href)
  expect([...listed, 'README.md'].sort()).toEqual(pages.sort())
})
