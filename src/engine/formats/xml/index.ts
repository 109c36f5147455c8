import { counted } from '../../text/words.ts'
import type { TextFormat } from '../text-format.ts'
import { columnNames, listsAround } from './keys.ts'
import { endsName } from './markup.ts'
import { probeXml } from './probe.ts'
import { scanXml, STRAY_TEXT, type XmlPlan } from './scan.ts'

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
  describeRemark: (kind, count) =>
    kind === STRAY_TEXT
      ? { level: 'warning', message: `Skipped ${counted(count, 'piece')} of text between the records.` }
      : {
          level: count > 1 ? 'warning' : 'info',
          message: `Skipped ${counted(count, `<${kind}> element`)}, outside the records.`,
        },
}
