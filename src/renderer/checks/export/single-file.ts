import { DATA_ID } from '../../reports/export/page.ts'
import type { ChecksPage } from './page.ts'

/** How a content security policy names an inline script or style. */
async function hashSource(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`
}

/** A page that holds all it needs. Its policy lets only this script and these styles run, and lets nothing load. */
export async function singleFileHtml(page: ChecksPage, code: string, styles: string): Promise<string> {
  // With no `<`, no text can end the element or open a comment in it.
  const data = JSON.stringify(page).replaceAll('<', String.raw`\u003c`)
  const script = code.replace(/<(?=\/script|!--)/gi, String.raw`\x3c`)
  const policy = `default-src 'none'; script-src ${await hashSource(script)}; style-src ${await hashSource(styles)}; font-src data:; img-src data:; base-uri 'none'; form-action 'none'`
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <title>Profile and checks</title>
    <style>${styles}</style>
  </head>
  <body>
    <div id="app"><noscript>This page is drawn with JavaScript. Save it, and open it in a browser.</noscript></div>
    <script type="application/json" id="${DATA_ID}">${data}</script>
    <script>${script}</script>
  </body>
</html>
`
}
