import type { Notice } from '../../../contract/dataset.ts'
import { counted } from '../../text/words.ts'
import type { TextFormat } from '../text-format.ts'
import { columnNames, listsAround } from './keys.ts'
import { endsName } from './markup.ts'
import { probeXml } from './probe.ts'
import { ENCLOSING, scanXml, SKIPPED, STRAY_TEXT, type XmlPlan } from './scan.ts'

function describeRemark(kind: string, count: number): Notice | null {
  if (kind === STRAY_TEXT)
    return { level: 'warning', message: `Skipped ${counted(count, 'piece')} of text between the records.` }
  const path = kind.slice(kind.indexOf(' ') + 1)
  if (kind.startsWith(ENCLOSING)) {
    const [recordPath, rowElement] = [
      path.slice(0, path.lastIndexOf('/')),
      path.slice(path.lastIndexOf('/') + 1),
    ]
    const message = `The attributes of ${counted(count, `<${recordPath}> element`)} around the records are not read.`
    return {
      level: 'warning',
      message,
      choices: [{ label: 'Add them to each row', change: { recordPath, rowElement } }],
    }
  }
  const message = `Skipped ${counted(count, `<${path}> element`)}, outside the records.`
  if (count > 1)
    return {
      level: 'warning',
      message,
      choices: [{ label: 'Read these instead', change: { recordPath: path } }],
    }
  return kind.startsWith(SKIPPED) ? { level: 'info', message } : null
}

export const xml: TextFormat<XmlPlan> = {
  // Some delimited files name their columns `<TICKER>,<DATE>`.
  recognise: (start) =>
    /^\s*<(?:[?!]|[\p{L}_:](?![^>]*>[,;|]))/u.test(start) && !/^<\w+>\t<\w+>\t.*\n[^<]*$/.test(start),
  probe: probeXml,
  cut(bytes, { recordTag }) {
    let at = bytes.lastIndexOf(recordTag)
    while (at > 0 && !endsName(bytes[at + recordTag.length])) at = bytes.lastIndexOf(recordTag, at - 1)
    return at > 0 ? at : bytes.length
  },
  scan: scanXml,
  names: columnNames,
  listsAround,
  describeRemark,
}
