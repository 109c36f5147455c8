import type { Dataset } from '../../../contract/dataset.ts'
import { fetchRows } from '../../data/fetch-rows.ts'

/** The words of a post. The parsed document is inert, so nothing in it runs or loads. */
function plainText(html: string): string {
  // Tables carry styles, each of which the page's policy would report.
  const unstyled = html.replace(/(<\w[^<>]*\s)style=/g, '$1data-style=')
  const { body } = new DOMParser().parseFromString(unstyled, 'text/html')
  for (const image of body.querySelectorAll('img')) image.replaceWith(`[${image.alt || 'image'}]`)
  for (const item of body.querySelectorAll('li')) item.prepend('• ')
  for (const block of body.querySelectorAll('p, pre, br')) block.after('\n')
  return body.textContent.replace(/\n\s*\n/g, '\n\n').trim()
}

export async function fetchBody({ id, columns }: Dataset, row: number): Promise<string | null> {
  const column = columns.find(({ sourceName }) => sourceName === 'Body')
  if (!column) return null
  const view = { datasetId: id, filters: [], search: '', sort: [] }
  const [[html]] = (await fetchRows({ view, offset: row, limit: 1, columns: [column.name] })).columns
  return html ? plainText(html) : null
}
