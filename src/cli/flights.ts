import { resolve } from 'node:path'
import { SluiceError } from '../contract/errors.ts'
import {
  type DaySpan,
  FIRST_OPTIONS,
  type FlightChoice,
  type FlightsOptions,
  type Quantile,
  QUANTILES,
} from '../contract/flights.ts'
import type { Inquiry, Made } from '../contract/flights/card.ts'
import { isFlights, planeColumnsIn } from '../contract/flights/columns.ts'
import { parseSpan } from '../contract/flights/comparison.ts'
import { CARD_NAMES, type CardName, cardTitle, makeCard } from '../contract/flights/report.ts'
import { choiceName, spanName } from '../contract/flights/words.ts'
import type { Period } from '../contract/period.ts'
import { sourceName } from '../engine/ingest/table.ts'
import { flightFiles } from '../engine/reports/flights/files.ts'
import { runningOn } from '../engine/reports/flights/run.ts'
import { asRead } from '../engine/steps/shaper.ts'
import type { StoredDataset } from '../engine/workspace/stored-dataset.ts'
import { type InputFlags, sourceOf } from './inputs.ts'
import { readOptionsOf } from './read-options.ts'
import { runReport } from './report.ts'
import { alignedLines, say, terminalMeter } from './terminal.ts'
import { withWorkspace } from './with-workspace.ts'

interface FlightsFlags extends InputFlags {
  json?: boolean
  route?: FlightChoice
  airport?: string
  carrier?: string
  period?: string
  compare?: string[]
  planes?: string
  planeTail?: string
  planeYear?: string
  placeholder?: string[]
  quantile?: string
  rankBy?: FlightsOptions['ranking']
}

/** Of a ranking, in the summary. */
const LISTED = 5

function spanOf(text: string): DaySpan {
  const span = parseSpan(text)
  if (span) return span
  throw new SluiceError('usage', `“${text}” is not a period.`, {
    advice: 'Write one such as 2001, 2001-09 or 2001-06..2001-08, with the earlier end first.',
  })
}

function periodOf(text: string): Period {
  const { from, to } = spanOf(text)
  if (from.length > 7 || to.length > 7)
    throw new SluiceError('usage', '--period takes whole years or months.')
  return { from: `${from}-01`.slice(0, 7), to: `${to}-12`.slice(0, 7) }
}

function optionsOf(flags: FlightsFlags): FlightsOptions {
  const { route, airport, carrier, period, compare } = flags
  if (compare && compare.length !== 2)
    throw new SluiceError('usage', '--compare must be given twice, once for each period.')
  if (!flags.planes && (flags.planeTail ?? flags.planeYear))
    throw new SluiceError('usage', '--plane-tail and --plane-year go with --planes.')
  const only = { ...route, airport, carrier }
  const quantile = Object.entries(QUANTILES).find(([, at]) => String(at) === flags.quantile)?.[0] as
    Quantile | undefined
  return {
    period: period === undefined ? null : periodOf(period),
    only,
    followed: choiceName(only) ? only : FIRST_OPTIONS.followed,
    placeholders: flags.placeholder ?? FIRST_OPTIONS.placeholders,
    quantile: quantile ?? FIRST_OPTIONS.quantile,
    ranking: flags.rankBy ?? FIRST_OPTIONS.ranking,
    compared: compare ? [spanOf(compare[0]), spanOf(compare[1])] : null,
  }
}

function planesOf({ source, columns }: StoredDataset, flags: FlightsFlags): Inquiry['planes'] {
  const found = planeColumnsIn(columns)
  function column(name: string | undefined, holding: string, flag: string): string {
    if (columns.some((each) => each.name === name)) return name!
    throw new SluiceError(
      'usage',
      `${sourceName(source)} has no column ${name ?? `that is named for ${holding}`}.`,
      {
        advice: `Give ${flag} one of: ${columns
          .slice(0, 20)
          .map((each) => each.name)
          .join(', ')}.`,
      },
    )
  }
  return {
    table: { source },
    tail: column(flags.planeTail ?? found.tail, 'tail numbers', '--plane-tail'),
    built: column(flags.planeYear ?? found.built, 'years of building', '--plane-year'),
  }
}

function summaryOf(title: string, card: Made): string[] {
  if (typeof card === 'string') return ['', title, `  ${card}`]
  const { takeaway, headline = [], table, regression, note } = card
  const isRanking = table?.rows.some(({ choice }) => choice)
  const cells = [
    ...headline.map(({ name, value }) => [name, value]),
    ...(table
      ? [
          table.headings,
          ...table.rows.slice(0, isRanking ? LISTED : undefined).map(({ label, cells }) => [label, ...cells]),
        ]
      : []),
    ...(regression
      ? [
          ['Term', 'Estimate', 'Standard error'],
          ...regression.terms.map(({ name, estimate, standardError }) => [
            name,
            estimate.toPrecision(6),
            standardError?.toPrecision(6) ?? '',
          ]),
        ]
      : []),
  ]
  const lines = [takeaway, ...(cells.length > 0 ? alignedLines(cells, [0]) : []), ...(note ? [note] : [])]
  return ['', title, ...lines.map((line) => `  ${line}`)]
}

export async function flightsCommand(inputs: string[], flags: FlightsFlags): Promise<void> {
  const options = optionsOf(flags)
  const reading = readOptionsOf(flags)
  const { files, others } = await withWorkspace((workspace) =>
    flightFiles(inputs, reading, workspace.newFolder()),
  )
  for (const path of others) say(`Note: ${path} holds no flights, and is passed over.`)
  const source = await sourceOf(files, flags)
  await runReport(flags, async (workspace, read) => {
    const planes = flags.planes ? planesOf(asRead(await read({ path: resolve(flags.planes) })), flags) : null
    const table = asRead(await read(source, reading))
    if (!isFlights(table.columns))
      throw new SluiceError(
        'unsupported',
        `${sourceName(source)} does not have the columns of the Data Expo flights.`,
        {
          advice: 'It needs Year, Month, DayofMonth, CRSDepTime, DepDelay, ArrDelay, Origin and Dest.',
        },
      )
    const meter = terminalMeter()
    const shaper = await workspace.shaper(meter)
    const inquiry = { ...options, planes, ...runningOn(shaper, table) }
    const cards: [CardName, Made][] = []
    try {
      for (const name of CARD_NAMES) {
        meter.advance(cardTitle(name, options), cards.length / CARD_NAMES.length, 0, 0)
        cards.push([name, await makeCard(name, inquiry)])
      }
    } finally {
      shaper.close()
    }
    if (!flags.json) {
      const heading = [
        sourceName(source),
        choiceName(options.only),
        options.period && spanName(options.period),
      ]
      return [
        heading.filter(Boolean).join(' · '),
        ...cards.flatMap(([name, card]) => summaryOf(cardTitle(name, options), card)),
      ]
    }
    return {
      options,
      ...Object.fromEntries(
        cards.map(([name, card]) => [name, typeof card === 'string' ? null : card.figures]),
      ),
      unavailable: Object.fromEntries(cards.filter(([, card]) => typeof card === 'string')),
    }
  })
}
