import Slugger from 'github-slugger'
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import type { Place } from './help.ts'

const TEXTS = import.meta.glob<string>('../../../docs/*.md', {
  query: '?raw',
  import: 'default',
  eager: true,
})
const IMAGES = import.meta.glob<string>('../../../docs/images/*', { import: 'default', eager: true })

/** A heading with what follows it. */
export interface Passage {
  name: string
  heading: string
  depth: number
  blocks: Token[]
  text: string
}

export interface Page {
  name: string
  title: string
  /** Of the contents. */
  group: string
}

const tokensOf = (page: string): MarkedToken[] =>
  Lexer.lex(TEXTS[`../../../docs/${page}.md`]) as MarkedToken[]

export const imageAt = (link: string): string => IMAGES[`../../../docs/${link}`]

/** Where a link on `page` leads, if that is in the manual. */
export function placeAt(link: string, page: string): Place | undefined {
  const match = /^(?:([\w-]+)\.md)?(?:#(.+))?$/.exec(link)
  return match ? { page: match[1] ?? page, heading: match[2] } : undefined
}

function plainText(token: Token): string {
  const known = token as MarkedToken
  if (known.type === 'list') return known.items.map(plainText).join(' ')
  if (known.type === 'table')
    return [known.header, ...known.rows]
      .map((cells) => cells.map(({ tokens }) => tokens.map(plainText).join('')).join(' · '))
      .join(' · ')
  if ('tokens' in known && known.tokens) return known.tokens.map(plainText).join('')
  return 'text' in known ? known.text : ' '
}

export function passagesOf(page: string): Passage[] {
  const slugger = new Slugger()
  const passages: Passage[] = []
  for (const token of tokensOf(page)) {
    const text = plainText(token)
    if (token.type === 'heading')
      passages.push({ name: text, heading: slugger.slug(text), depth: token.depth, blocks: [], text: '' })
    else {
      passages.at(-1)!.blocks.push(token)
      passages.at(-1)!.text += `${text} `
    }
  }
  return passages
}

/** As the manual's own contents list them. */
export const PAGES: Page[] = passagesOf('README').flatMap(({ name: group, blocks }) =>
  blocks
    .flatMap((block) => (block.type === 'list' ? (block as Tokens.List).items : []))
    .map((item) => {
      const { href, text } = (item.tokens[0] as Tokens.Text).tokens![0] as Tokens.Link
      return { name: placeAt(href, '')!.page, title: text, group }
    }),
)
