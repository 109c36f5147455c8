import type { MarkedToken, Token, Tokens } from 'marked'
import { type FunctionalComponent, h, type VNodeChild } from 'vue'
import type { Place } from './help.ts'
import { imageAt, placeAt } from './manual.ts'

/** Markdown as elements, so that no text of it is ever taken for HTML. */
export const MarkdownBlocks: FunctionalComponent<{
  blocks: Token[]
  page: string
  go(place: Place): void
}> = ({ blocks, page, go }) => {
  const all = (tokens: Token[]): VNodeChild[] => (tokens as MarkedToken[]).map(element)
  const row = (tag: string, cells: Tokens.TableCell[]): VNodeChild =>
    h(
      'tr',
      cells.map(({ tokens }) => h(tokens.length > 0 ? tag : 'td', all(tokens))),
    )

  function link({ href, tokens }: Tokens.Link): VNodeChild {
    const place = placeAt(href, page)
    if (place) {
      const onClick = (event: Event): void => (event.preventDefault(), go(place))
      return h('a', { href, onClick }, all(tokens))
    }
    // Any other link is to the project's files, which an installed app does not have.
    return href.startsWith('https:') ? h('a', { href, target: '_blank' }, all(tokens)) : all(tokens)
  }

  function element(token: MarkedToken): VNodeChild {
    switch (token.type) {
      case 'paragraph':
        return h('p', all(token.tokens))
      case 'strong':
      case 'em':
      case 'blockquote':
        return h(token.type, all(token.tokens))
      case 'codespan':
        return h('code', token.text)
      case 'code':
        return h('pre', { class: 'code' }, token.text)
      case 'list':
        return h(
          token.ordered ? 'ol' : 'ul',
          token.items.map(({ tokens }) => h('li', all(tokens))),
        )
      case 'table':
        return h('table', { class: 'table' }, [
          h('thead', [row('th', token.header)]),
          h(
            'tbody',
            token.rows.map((cells) => row('td', cells)),
          ),
        ])
      case 'link':
        return link(token)
      case 'image':
        return h('img', { src: imageAt(token.href), alt: token.text })
      case 'text':
        return token.tokens ? all(token.tokens) : token.text
      case 'escape':
        return token.text
      default:
        return token.raw.trim()
    }
  }

  return all(blocks)
}
MarkdownBlocks.props = ['blocks', 'page', 'go']
