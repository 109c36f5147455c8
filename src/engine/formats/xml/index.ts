import type { TextFormat } from '../text-format.ts'
import { columnNames, nestedLeaves } from './keys.ts'
import { endsName } from './markup.ts'
import { probeXml } from './probe.ts'
import { describeRemark } from './remarks.ts'
import { scanXml, type XmlPlan } from './scan.ts'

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
  arrange: (keys, repeated, nested) => (nested ? nestedLeaves : columnNames)(keys, repeated),
  describeRemark,
}
