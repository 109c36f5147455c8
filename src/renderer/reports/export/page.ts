import type { SiteReport } from '../../../contract/stack-exchange.ts'
import type { SiteSummary } from '../compare/summary.ts'
import type { SiteSettings } from '../site/settings.ts'

export const INDEX_FILE = 'index.html'
export const DATA_ID = 'page'

export interface IndexPage {
  kind: 'index'
  title: string
  settings: SiteSettings
  sites: SiteSummary[]
  /** Each site's page, by key. */
  files: Record<string, string>
}

export interface SitePage {
  kind: 'site'
  title: string
  settings: SiteSettings
  address: string
  report: SiteReport
  /** As plain text, by row. */
  bodies: Record<number, string | null>
}

/** All that an exported page shows. The page's script draws it. */
export type Page = IndexPage | SitePage

/** `styles` and `script` are elements, which `sources` must allow. Nothing else may load. */
export function htmlAround(
  page: object,
  parts: Record<'title' | 'sources' | 'styles' | 'script', string>,
): string {
  // With no `<`, no text can end the element or open a comment in it.
  const data = JSON.stringify(page).replaceAll('<', String.raw`\u003c`)
  const policy = `default-src 'none'; ${parts.sources}; font-src data:; img-src data:; base-uri 'none'; form-action 'none'`
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <title>${parts.title}</title>
    ${parts.styles}
  </head>
  <body>
    <div id="app"><noscript>This page is drawn with JavaScript. Save it, and open it in a browser.</noscript></div>
    <script type="application/json" id="${DATA_ID}">${data}</script>
    ${parts.script}
  </body>
</html>
`
}

export function pageHtml(page: Page): string {
  return htmlAround(page, {
    title: 'Stack Exchange report',
    // Browsers differ on whether one file is the `self` of another.
    sources: "script-src 'self' file:; style-src 'self' file:",
    styles: '<link rel="stylesheet" href="report.css" />',
    script: '<script src="report.js"></script>',
  })
}

/** A plain file name for a site's page, which none of `taken` has. */
export function pageFile(name: string, taken: string[]): string {
  const stem = `site-${name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 80)}`.replace(/-$/, '')
  let file = `${stem}.html`
  for (let copy = 2; taken.includes(file); copy++) file = `${stem}-${copy}.html`
  return file
}
