import { SluiceError } from '../../../contract/errors.ts'
import { type Latency, WAIT_STEPS, type WaitBin, type Waits } from '../../../contract/stack-exchange.ts'
import { quoteText } from '../../query/sql.ts'
import { monthText, stepOf } from '../sql.ts'
import { promptnessBy, share } from './promptness.ts'
import { DAY_SECONDS, type ScopedSite } from './scoped.ts'
import { tagCounts } from './tags.ts'

const COMPARED_TAGS = 20
const inMilliseconds = (seconds: number[]): number[] => seconds.map((step) => Math.round(step * 1000))

async function waits(site: ScopedSite, wait: string): Promise<[Waits, WaitBin[]]> {
  const rows = `${site.questions()} WHERE ${wait} IS NOT NULL`
  const [{ meanSeconds, quantiles }] = await site.ask<{
    meanSeconds: number | null
    quantiles: number[] | null
  }>(
    `SELECT avg(${wait}) / 1000 AS meanSeconds, quantile_cont(${wait}, [0.5, 0.9, 0.99]) AS quantiles FROM ${rows}`,
  )
  const counts = await site.ask<{ step: number; count: number }>(
    `SELECT ${stepOf(wait, inMilliseconds(WAIT_STEPS))} AS step, count(*) AS count FROM ${rows} GROUP BY 1`,
  )
  const bins = [...WAIT_STEPS, null].map((upToSeconds, index) => ({
    aboveSeconds: WAIT_STEPS[index - 1] ?? 0,
    upToSeconds,
    count: counts.find(({ step }) => step === index)?.count ?? 0,
  }))
  const within = (seconds: number): number =>
    bins.reduce((sum, bin) => sum + (bin.aboveSeconds < seconds ? bin.count : 0), 0)
  const [medianSeconds, p90Seconds, p99Seconds] = quantiles?.map((quantile) => quantile / 1000) ?? [
    null,
    null,
    null,
  ]
  return [
    {
      count: within(Infinity),
      meanSeconds,
      medianSeconds,
      p90Seconds,
      p99Seconds,
      withinHour: within(3600),
      withinDay: within(DAY_SECONDS),
    },
    bins,
  ]
}

/** One query counts the questions by how many steps they are old and how many they waited, which gives every share. */
async function answeredWithin(site: ScopedSite, withinSeconds?: number): Promise<Latency['answeredWithin']> {
  if (withinSeconds !== undefined && !(withinSeconds > 0 && withinSeconds < 1e12))
    throw new SluiceError('usage', 'The time to count answers within must be above 0.')
  const steps = [...new Set([...WAIT_STEPS, withinSeconds ?? WAIT_STEPS[0]])].sort((a, b) => a - b)
  const edges = inMilliseconds(steps)
  const groups = await site.ask<{ outlived: number; outwaited: number; count: number }>(`
    SELECT ${stepOf(
      'age',
      edges.map((edge) => edge - 1),
    )} AS outlived,
      CASE WHEN answers = 0 THEN ${steps.length} ELSE ${stepOf('answered_after', edges)} END AS outwaited, count(*) AS count
    FROM ${site.questions()} GROUP BY ALL`)
  const total = (chosen: typeof groups): number => chosen.reduce((sum, { count }) => sum + count, 0)
  return steps.map((seconds, step) => {
    const eligible = groups.filter(({ outlived }) => outlived > step)
    return {
      seconds,
      ...share(total(eligible), total(eligible.filter(({ outwaited }) => outwaited <= step))),
    }
  })
}

async function byTag(site: ScopedSite): Promise<Latency['latencyByTag']> {
  const tags = (await tagCounts(site, COMPARED_TAGS)).map(({ tag }) => tag)
  if (tags.length === 0) return []
  const tagged = `(SELECT unnest(tags) AS tag, wait, age, answered_after FROM ${site.questions()}) WHERE tag IN (${tags.map(quoteText)})`
  const groups = await promptnessBy<string>(site, 'tag', tagged)
  return tags.map((tag) => ({ tag, ...groups.get(tag)! }))
}

export async function latency(site: ScopedSite, withinSeconds?: number): Promise<Latency> {
  const [first, waitHistogram] = await waits(site, 'wait')
  const [acceptedAnswer, acceptedHistogram] = await waits(site, 'accepted_wait')
  const [early] = await site.ask<{ answersNotAfterQuestion: number; questionsWithoutWait: number }>(`
    SELECT coalesce(sum(early), 0) AS answersNotAfterQuestion, count(*) FILTER (answers > 0 AND wait IS NULL) AS questionsWithoutWait
    FROM ${site.questions()}`)
  const months = await promptnessBy<number>(site, 'month', site.questions())
  return {
    firstAnswer: { ...first, ...early },
    acceptedAnswer,
    waitHistogram,
    acceptedHistogram,
    answeredWithin: await answeredWithin(site, withinSeconds),
    latencyByMonth: [...months].map(([month, promptness]) => ({ month: monthText(month), ...promptness })),
    latencyByTag: await byTag(site),
  }
}
