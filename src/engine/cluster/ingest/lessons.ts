// On the desktop each file is read with what the files before it have shown. Tasks run side by side, so each is told
// what the first file showed, and is run again if one in between turns out to have mattered to it.

import { isDeepStrictEqual } from 'node:util'
import type { TextFormatName } from '../../formats/table.ts'
import { NO_RECORD } from '../../formats/text-format.ts'
import { Hindsight } from '../../ingest/hindsight.ts'
import type { FileReading } from '../../ingest/lot.ts'
import { refuseMixedFormats } from '../../ingest/verdict.ts'
import type { Encoding } from '../../text/encoding.ts'
import type { Drafted } from './text-tasks.ts'

/** What earlier files have shown, as plain data. */
export interface Lessons {
  hindsight: Pick<Hindsight, keyof Hindsight>
  /** The columns of delimited files, as they were first spelled. */
  spellings: string[]
  codePage?: Encoding
}

export function hindsightOf({ hindsight, spellings }: Lessons): Hindsight {
  const own = Object.assign(new Hindsight({}), structuredClone(hindsight))
  if (own.keys.length === 0) own.keys = spellings
  return own
}

const guessOf = ({ encoding }: FileReading): Encoding | undefined =>
  encoding?.notices.length ? encoding : undefined

/** Goes through what the tasks read, in the order of the files. */
export class Review {
  codePage?: Encoding
  private readonly hindsight: Hindsight
  private readonly spellings = new Map<string, string>()
  private format?: TextFormatName

  /** It learns into `hindsight`, which may throw `StartOver`. */
  constructor(hindsight: Hindsight) {
    this.hindsight = hindsight
  }

  lessons(): Lessons {
    const { hindsight, spellings, codePage } = this
    return { hindsight: structuredClone(hindsight), spellings: [...spellings.values()], codePage }
  }

  learn(name: string, reading: FileReading, keys: Iterable<string> = []): void {
    const { format, settings } = reading.layout
    refuseMixedFormats(name, format, (this.format ??= format))
    this.hindsight.noteRecordPath(settings.recordPath, format)
    if (reading.textColumns) this.hindsight.presetAsText(reading.textColumns)
    this.codePage ??= guessOf(reading)
    for (const key of format === 'delimited' ? keys : [])
      if (!this.spellings.has(key.toLowerCase())) this.spellings.set(key.toLowerCase(), key)
  }

  /** Whether a share that was read with `given` would come out otherwise with what is known by now. */
  disagrees({ lots, presets }: Drafted, given: Lessons): boolean {
    const { hindsight, spellings, codePage } = this
    const isReadOtherwise = (reading: FileReading): boolean => {
      const path = reading.layout.format === 'xml' ? reading.layout.settings.recordPath : undefined
      const root = path && !path.endsWith(NO_RECORD) ? path.split('/')[0] : ''
      const usual = hindsight.recordPaths.get(root) ?? path
      const hasOtherPath = usual !== path && usual !== given.hindsight.recordPaths.get(root)
      return hasOtherPath || Boolean(codePage && (guessOf(reading) ?? codePage).name !== codePage.name)
    }
    const isSpelledOtherwise = (key: string): boolean => (spellings.get(key.toLowerCase()) ?? key) !== key
    const isSuspect =
      !hindsight.presets.isSubsetOf(presets) ||
      lots.some(
        ({ files, known }) =>
          files.some(({ reading }) => reading && isReadOtherwise(reading)) ||
          known.evidence.keys().some(isSpelledOtherwise),
      )
    return isSuspect && !isDeepStrictEqual(given, this.lessons())
  }
}
