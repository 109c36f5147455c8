import { type DumpFacts, SITE_TABLES, type WikiFacts } from '../../../contract/dumps.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { ReadOptions } from '../../../contract/recipe.ts'
import type { Derivation } from './derived.ts'
import { TEXT } from './keys.ts'

export const WIKI_PAGE = 'mediawiki/page'
const WIKI_ROW = 'revision'
const SITE_INFO = 'mediawiki/siteinfo'
/** A title or a name may look like a number, or like a missing value. */
const WIKI_TEXTS = ['title', 'revision_contributor_username', 'revision_text', 'revision_text_#text']
const SITE_TEXTS = ['Title', 'Tags', 'TagName', 'DisplayName', 'OwnerDisplayName']

/** How a known dump is read, beyond what any XML gets. */
export interface KnownReading {
  rowElement: string
  derivations: Map<string, Derivation>
  /** An element beside the records that needs no notice. */
  expected?: string
  dump?: DumpFacts
  metadataOnly?: boolean
  textColumns?: string[]
}

async function readSiteInfo(head: string): Promise<WikiFacts> {
  const facts: WikiFacts = { kind: 'mediawiki', siteName: '', base: '', namespaces: {} }
  const parser = (await import('sax')).parser(true)
  let [text, key] = ['', '']
  parser.onerror = () => void parser.resume()
  parser.onopentag = ({ attributes }) => void ([text, key] = ['', attributes.key])
  parser.ontext = (piece) => void (text += piece)
  parser.onclosetag = (name) => {
    if (name === 'sitename') facts.siteName = text
    if (name === 'base') facts.base = text
    if (name === 'namespace' && /^-?\d+$/.test(key)) facts.namespaces[key] = text
  }
  parser.write(head.slice(0, head.indexOf('</siteinfo>') + 1))
  return facts
}

/** Keeping a record's shape rules out all that reshapes it. */
function nestedReading(recordPath: string, { rowElement, metadataOnly }: ReadOptions): KnownReading {
  const isWiki = recordPath === WIKI_PAGE
  if (rowElement || (isWiki && metadataOnly)) {
    const other = rowElement ? `a row for each <${rowElement}>` : 'the metadata only'
    throw new SluiceError('usage', `Records cannot both stay nested and give ${other}.`, {
      advice: 'Choose one of the two.',
    })
  }
  return { rowElement: '', derivations: new Map(), expected: isWiki ? SITE_INFO : undefined }
}

/** `head` is the start of the file. */
export async function knownReading(
  head: string,
  recordPath: string,
  options: ReadOptions,
): Promise<KnownReading> {
  if (options.nested) return nestedReading(recordPath, options)
  const rowElement = options.rowElement ?? (recordPath === WIKI_PAGE ? WIKI_ROW : '')
  const derivations = new Map<string, Derivation>()
  if (recordPath === WIKI_PAGE) {
    const metadataOnly = Boolean(options.metadataOnly)
    if (metadataOnly) derivations.set(`revision/text/${TEXT}`, 'length')
    if (rowElement !== WIKI_ROW) return { rowElement, derivations, metadataOnly, expected: SITE_INFO }
    derivations.set(`revision/minor/${TEXT}`, 'presence')
    return {
      rowElement,
      derivations,
      metadataOnly,
      expected: SITE_INFO,
      dump: await readSiteInfo(head),
      textColumns: WIKI_TEXTS,
    }
  }
  const table = SITE_TABLES.find((name) => recordPath === `${name.toLowerCase()}/row`)
  // Other programs have `<users><row>` too.
  const isSite =
    table &&
    !rowElement &&
    /<row\s(?:[^>]*\s)?Id=/.test(head) &&
    (table !== 'Posts' || head.includes(' PostTypeId='))
  if (!isSite) return { rowElement, derivations }
  if (table === 'Posts') derivations.set('@Tags', 'tags')
  return { rowElement, derivations, dump: { kind: 'stackexchange', table }, textColumns: SITE_TEXTS }
}
