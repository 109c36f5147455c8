import type { Entry } from '../../bytes/archives/archive.ts'
import { asDamage, damaged } from '../../bytes/faults.ts'
import type { Pool } from '../../threads/pool.ts'
import { unescapeUnits } from './escapes.ts'
import type { Parts, Relationship } from './parts.ts'
import type { Lookups } from './rows.ts'
import { type Shown, shownByBuiltIn, shownByCode } from './serials.ts'
import { sheetSource } from './sheet.ts'
import { SharedStrings } from './strings.ts'

/** A larger sheet is taken to hold something. */
const MAX_EMPTY_BYTES = 1 << 20
const CELL_CONTENT = /<(?:[\w.-]+:)?(?:v|f|is)[\s>/]/

async function readStyles(parts: Parts, part: string): Promise<Shown[]> {
  const elements = await parts.elements(part, ['numFmt', 'xf'])
  const spelled = new Map(
    elements
      .filter(({ parent }) => parent === 'numFmts')
      .map(({ attributes: { numFmtId, formatCode = '' } }) => [numFmtId, shownByCode(formatCode)]),
  )
  return elements
    .filter(({ parent }) => parent === 'cellXfs')
    .map(({ attributes: { numFmtId = '0' } }) => spelled.get(numFmtId) ?? shownByBuiltIn(Number(numFmtId)))
}

async function readLookups(
  parts: Parts,
  related: Relationship[],
  path: string,
): Promise<Omit<Lookups, 'is1904'>> {
  const [styles, texts] = ['styles', 'sharedStrings'].map((type) => related.find((one) => one.type === type))
  const strings = new SharedStrings()
  if (texts) {
    const stream = await parts.open(texts.part)
    await strings
      .load(stream, path)
      .catch((error) => Promise.reject(asDamage(error, path, 'in its shared strings')))
      .finally(stream.close)
  }
  return { strings, shown: styles ? await readStyles(parts, styles.part) : [] }
}

/** The worksheets that hold something, in the order of their tabs. `main` is the part that lists them. */
export async function* sheetsOf(parts: Parts, main: string, path: string, pool: Pool): AsyncGenerator<Entry> {
  const related = await parts.relationships(main)
  const byId = new Map(related.map((one) => [one.id, one]))
  const elements = await parts.elements(main, ['workbookPr', 'sheet'])
  const is1904 = elements.some(({ attributes: { date1904 } }) => date1904 === '1' || date1904 === 'true')
  for (const { attributes } of elements.filter(({ parent }) => parent === 'sheets')) {
    const { id, name = '', state = 'visible' } = attributes
    // The sheets of old macro modules have no part.
    if (!id) continue
    const sheet = byId.get(id)
    if (!sheet) throw damaged(path, 'in its list of sheets', `“${name}” has no part`)
    if (sheet.type !== 'worksheet') continue
    const { bytes } = parts.entry(sheet.part)
    // A damaged sheet must not keep the others from being read. Its fault is met when it is opened.
    const text = bytes <= MAX_EMPTY_BYTES ? await parts.text(sheet.part).catch(() => null) : null
    if (text !== null && !CELL_CONTENT.test(text)) continue
    yield {
      name: unescapeUnits(name),
      bytes,
      async open(label) {
        const lookups = { ...(await readLookups(parts, related, path)), is1904 }
        const source = sheetSource(await parts.open(sheet.part), lookups, label, pool)
        if (state !== 'visible')
          source.sheetNotices.push({ level: 'info', message: 'This sheet is hidden in its workbook.' })
        return source
      },
    }
  }
}
