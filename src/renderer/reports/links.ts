/** A site's address as a host and perhaps a path, from what was typed or pasted. Empty if it is none. */
export function tidyAddress(typed: string): string {
  const url = URL.parse(`https://${typed.trim().replace(/^https?:\/\//i, '')}`)
  return url?.hostname.includes('.') && !url.username ? url.host + url.pathname.replace(/\/+$/, '') : ''
}

export const siteLink = (address: string, kind: 'q' | 'a' | 'users', id: number): string | undefined =>
  address ? `https://${address}/${kind}/${id}` : undefined

/** `base` is the address of a wiki's main page. Older dumps give it as http, though the wiki serves https. */
export function wikiHome(base: string): URL | undefined {
  const url = URL.parse(base.replace(/^http:/i, 'https:'))
  return url?.protocol === 'https:' ? url : undefined
}

export function wikiLink(base: string, title: string): string | undefined {
  const url = wikiHome(base)
  if (!url) return undefined
  const name = title.replaceAll(' ', '_')
  if (url.searchParams.has('title')) url.searchParams.set('title', name)
  else url.pathname = url.pathname.replace(/[^/]*$/, () => name.split('/').map(encodeURIComponent).join('/'))
  return url.href
}
