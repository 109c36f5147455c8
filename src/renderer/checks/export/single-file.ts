import { htmlAround } from '../../reports/export/page.ts'
import type { ChecksPage } from './page.ts'

/** How a content security policy names an inline script or style. */
async function hashSource(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`
}

/** A page that holds all it needs. Its policy lets only this script and these styles run, and lets nothing load. */
export async function singleFileHtml(page: ChecksPage, code: string, styles: string): Promise<string> {
  const script = code.replace(/<(?=\/script|!--)/gi, String.raw`\x3c`)
  return htmlAround(page, {
    title: 'Profile and checks',
    sources: `script-src ${await hashSource(script)}; style-src ${await hashSource(styles)}`,
    styles: `<style>${styles}</style>`,
    script: `<script>${script}</script>`,
  })
}
