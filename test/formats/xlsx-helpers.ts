import { join } from 'node:path'
import { convert } from '../../src/engine/export/convert.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { wholeMembers, zipIndex } from '../../src/engine/formats/xlsx/zip-records.ts'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { python } from '../python.ts'

/** `code` fills `book`, whose first sheet is `sheet`. */
export function openpyxlBook(code, name = 'book.xlsx') {
  const path = join(newFolder(), name)
  python(
    `import openpyxl, datetime as d\nbook = openpyxl.Workbook()\nsheet = book.active\n${code}\nbook.save(sys.argv[1])`,
    path,
  )
  return path
}

export function zipOf(texts) {
  const [bytes, members] = wholeMembers(texts, 0)
  return fileOf(Buffer.concat([bytes, zipIndex(members, bytes.length)]), 'book')
}

const related = (...targets) =>
  `<Relationships>${targets.map(([type, target]) => `<Relationship Id="${type}" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/${type}" Target="${target}"/>`).join('')}</Relationships>`

/** The parts of a workbook of one sheet. A format is a built-in one's number or a code, and its place is its style. */
export function partsOf({ rows = '', sheet, strings = '', formats = [], main = 'xl/workbook.xml' }) {
  const codes = formats.map((code, place) =>
    typeof code === 'string' ? `<numFmt numFmtId="${200 + place}" formatCode='${code}'/>` : '',
  )
  const styles = formats.map(
    (code, place) => `<xf numFmtId="${typeof code === 'string' ? 200 + place : code}"/>`,
  )
  return {
    '_rels/.rels': related(['officeDocument', main]),
    'xl/workbook.xml': '<workbook><sheets><sheet name="Data" r:id="worksheet"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': related(
      ['worksheet', '/xl/data.xml'],
      ['styles', 'styles.xml'],
      ['sharedStrings', '../xl/SharedStrings.xml'],
    ),
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    'xl/data.xml': sheet ?? `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
  }
}

export const bookOf = (content) => zipOf(partsOf(content))
export const text = (content) => `<c t="inlineStr"><is><t>${content}</t></is></c>`
export const number = (content, style = 0) => `<c s="${style}"><v>${content}</v></c>`
export const row = (...cells) => `<row>${cells.join('')}</row>`

export async function converted(source, format, codec = format === 'xlsx' ? 'deflate' : 'none') {
  const output = { path: join(newFolder(), `out.${format}`), format, codec }
  await convert({ version: 1, sources: [{ path: source }], read: {}, output }, newFolder(), new Meter())
  return output.path
}
