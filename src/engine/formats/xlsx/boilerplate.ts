// The parts of a written workbook that hold no data.

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
const SCHEMAS = 'http://schemas.openxmlformats.org'
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`
const FIRST_FORMAT_ID = 164
export const MOST_SHOWN_PLACES = 30

/** Each one's place is the number of its style. The style after them is the header's. */
const FORMATS = [
  'General',
  'yyyy\\-mm\\-dd',
  'yyyy\\-mm\\-dd\\ hh:mm:ss',
  'yyyy\\-mm\\-dd\\ hh:mm:ss.000',
  'hh:mm:ss',
  'hh:mm:ss.000',
  ...Array.from({ length: MOST_SHOWN_PLACES + 1 }, (_, places) => (0).toFixed(places)),
]
/** The style after `timestamp` and after `time` shows milliseconds, and each after `whole` one more decimal place. */
export const STYLES = { date: 1, timestamp: 2, time: 4, whole: 6, header: FORMATS.length }

export const sheetPart = (index: number): string => `xl/worksheets/sheet${index + 1}.xml`

function relationships(targets: [type: string, target: string][]): string {
  const items = targets.map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  )
  return `${DECLARATION}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join('')}</Relationships>`
}

function styles(): string {
  const counted = (name: string, items: string[]): string =>
    `<${name} count="${items.length}">${items.join('')}</${name}>`
  const style = (format: number, font: number, more: string): string =>
    `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0"${more}/>`
  const formats = FORMATS.slice(1)
  return [
    `${DECLARATION}<styleSheet xmlns="${MAIN}">`,
    counted(
      'numFmts',
      formats.map((code, index) => `<numFmt numFmtId="${FIRST_FORMAT_ID + index}" formatCode="${code}"/>`),
    ),
    counted(
      'fonts',
      ['', '<b/>'].map(
        (weight) => `<font>${weight}<sz val="11"/><name val="Calibri"/><family val="2"/></font>`,
      ),
    ),
    counted(
      'fills',
      ['none', 'gray125'].map((pattern) => `<fill><patternFill patternType="${pattern}"/></fill>`),
    ),
    counted('borders', ['<border><left/><right/><top/><bottom/><diagonal/></border>']),
    counted('cellStyleXfs', [style(0, 0, '')]),
    counted('cellXfs', [
      style(0, 0, ' xfId="0"'),
      ...formats.map((_, index) => style(FIRST_FORMAT_ID + index, 0, ' xfId="0" applyNumberFormat="1"')),
      style(0, 1, ' xfId="0" applyFont="1"'),
    ]),
    counted('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    '</styleSheet>',
  ].join('')
}

/** By name. These come first in the zip, and mark it as a workbook. */
export function openingParts(): Record<string, string> {
  return { '_rels/.rels': relationships([['officeDocument', 'xl/workbook.xml']]), 'xl/styles.xml': styles() }
}

export function closingParts(sheetCount: number): Record<string, string> {
  const sheets = Array.from({ length: sheetCount }, (_, index) => sheetPart(index))
  const typed = (part: string, type: string): string =>
    `<Override PartName="/${part}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`
  const tabs = sheets.map(
    (_, index) => `<sheet name="Sheet${index + 1}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  )
  return {
    'xl/workbook.xml': `${DECLARATION}<workbook xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets>${tabs.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships([
      ...sheets.map((part): [string, string] => ['worksheet', part.slice('xl/'.length)]),
      ['styles', 'styles.xml'],
    ]),
    '[Content_Types].xml': [
      `${DECLARATION}<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      '<Default Extension="xml" ContentType="application/xml"/>',
      typed('xl/workbook.xml', 'sheet.main'),
      typed('xl/styles.xml', 'styles'),
      ...sheets.map((part) => typed(part, 'worksheet')),
      '</Types>',
    ].join(''),
  }
}

/** Up to the first row, which stays in view. Widths are in characters. */
export function sheetStart(widths: number[]): string {
  const pane = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
  const columns = widths.map(
    (width, index) => `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`,
  )
  return `${DECLARATION}<worksheet xmlns="${MAIN}"><sheetViews><sheetView workbookViewId="0">${pane}</sheetView></sheetViews><cols>${columns.join('')}</cols><sheetData>`
}

export const SHEET_END = '</sheetData></worksheet>'
