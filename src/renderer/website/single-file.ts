import type { SaveTarget } from '../../contract/desktop.ts'
import { api, desktop } from '../connection/client.ts'
import { htmlAround } from '../reports/export/page.ts'

/** What every page in one file says at its foot. */
export interface Imprint {
  /** `YYYY-MM-DD` */
  day: string
  /** Of the libraries in its script. */
  licences: string
}

export type Content<Page extends Imprint> = Omit<Page, keyof Imprint>

/** How a content security policy names an inline script or style. */
async function hashSource(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`
}

/**
 * Writes a page that holds all it needs. Its policy lets only its script and styles run, and lets nothing load.
 * `title` is markup, and stands until the script has run.
 */
export async function saveSingleFile(
  content: object,
  title: string,
  target: SaveTarget,
  signal: AbortSignal,
): Promise<void> {
  const assets = new Map((await desktop.call('websiteAssets')).map(({ name, text }) => [name, text]))
  const script = assets.get('report.js')!.replace(/<(?=\/script|!--)/gi, String.raw`\x3c`)
  const styles = assets.get('report.css')!
  const imprint: Imprint = { day: new Date().toLocaleDateString('sv'), licences: assets.get('licences.md')! }
  const text = htmlAround(
    { ...content, ...imprint },
    {
      title,
      sources: `script-src ${await hashSource(script)}; style-src ${await hashSource(styles)}`,
      styles: `<style>${styles}</style>`,
      script: `<script>${script}</script>`,
    },
  )
  signal.throwIfAborted()
  await api.saveFile(target, { text })
}
