import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { protocol } from 'electron'

const SCHEME = 'sluice'
export const PAGE_ROOT = `${SCHEME}://app/`
export const PAGE_URL = `${PAGE_ROOT}index.html`

/** With no escape and no part that starts with a dot, no path can leave the folder. */
const PLAIN_PATH = /^(\/[\w-][\w.-]*)+$/
const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
  ['.woff2', 'font/woff2'],
])

// Electron takes this only before the app is ready.
protocol.registerSchemesAsPrivileged([
  { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
])

/** A page on `file:` could ask for any file of the computer. This one gets only those in `folder`. */
export function servePageFrom(folder: string): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url)
    const type = TYPES.get(extname(pathname))
    const body =
      type && PLAIN_PATH.test(pathname) && (await readFile(join(folder, pathname)).catch(() => undefined))
    return body
      ? new Response(body, { headers: { 'content-type': type, 'x-content-type-options': 'nosniff' } })
      : new Response('Not found', { status: 404 })
  })
}
