import type { Period } from './period.ts'

// Questions are posts of type 1 and answers of type 2. Posts with no valid CreationDate are left out, and counted.
// Months are UTC and spelled `YYYY-MM`. Weekdays run from Monday, 0. Quantiles interpolate linearly.

/** What the user has narrowed a report to, and how it counts. */
export interface SiteScope {
  /** Keeps questions and answers by their own dates. A kept question's answers count for it whatever their dates. */
  period: Period | null
  /** Keeps the questions that have all of these, and their answers. */
  tags: string[]
  /** Treats answers by the asker as if they were not there, in every figure. An absent owner is nobody's. */
  withoutOwnAnswers: boolean
  /** An IANA name. It applies to weekdays and hours only. */
  timeZone: string
}

export const WHOLE_SITE: SiteScope = { period: null, tags: [], withoutOwnAnswers: false, timeZone: 'UTC' }

export interface SiteRequest {
  postsId: string
  /** Without it, the figures that need the Users table are null. */
  usersId?: string
  scope: SiteScope
  /** Adds this to the times of `answeredWithin`. */
  withinSeconds?: number
  /** The tags for `tagTrends`. The five most used if left out. */
  trendTags?: string[]
}

export interface Overview {
  /** The latest CreationDate or LastActivityDate of any post, dated or not, whatever the scope, as `YYYY-MM-DDTHH:MM:SS.sssZ`. */
  dumpDate: string | null
  undatedPosts: number
  questions: number
  /** Includes answers whose question is not in the dump, unless tags are chosen. */
  answers: number
  /** Accounts made in the period. With tags chosen, only those of people who ever posted under them. */
  users: number | null
  /** Different owners of the questions and answers. */
  authors: number
  /** Questions with an answer in the dump, of any date. */
  answered: number
  unanswered: number
  /** Questions whose AcceptedAnswerId names one of their answers in the dump. */
  accepted: number
  /** Questions with a FavoriteCount above 0. Null if the whole dump has none. */
  favourited: number | null
  /** Of answers in the dump, of CommentCount and of ViewCount, an absent count being 0. Null with no questions. */
  meanAnswers: number | null
  meanComments: number | null
  meanViews: number | null
  /**
   * Every month from the dump's first question or answer to its last, whatever the period, so that another can be
   * picked. `newAuthors` counts owners by their first post under the chosen tags, and `newUsers` counts as `users` does.
   */
  months: { month: string; questions: number; answers: number; newAuthors: number; newUsers: number | null }[]
}

/** Of the questions that have a wait. The figures in seconds are null if there are none. */
export interface Waits {
  count: number
  meanSeconds: number | null
  medianSeconds: number | null
  p90Seconds: number | null
  p99Seconds: number | null
  withinHour: number
  withinDay: number
}

/**
 * How many questions were answered within a time. Only questions at least that old at the dump's date are `eligible`.
 * Of those, one counts as `answered` if its wait is at most that time, or if it has only answers that are not after it.
 */
export interface Share {
  eligible: number
  answered: number
  /** From 0 to 1. Null if none is eligible. */
  share: number | null
}

/** A group of questions, with its median wait and its share answered within a day. */
export interface Promptness extends Share {
  questions: number
  medianSeconds: number | null
}

/** Waits above `aboveSeconds` and up to `upToSeconds`. The last bin has no upper end. */
export interface WaitBin {
  aboveSeconds: number
  upToSeconds: number | null
  count: number
}

/** Even steps on a log scale, from about half a minute to about eight years, through an hour and a day exactly. */
export const WAIT_STEPS: number[] = Array.from({ length: 31 }, (_, step) =>
  Math.round(3600 * 24 ** ((step - 9) / 6)),
)

export interface Latency {
  /** A question's wait runs to its earliest answer dated after it. */
  firstAnswer: Waits & {
    /** Answers to the kept questions that are dated at or before them. They give no wait. */
    answersNotAfterQuestion: number
    /** Questions that have only such answers. */
    questionsWithoutWait: number
  }
  /** To the accepted answer's own date, where that is after the question's. */
  acceptedAnswer: Waits
  /** Both have a bin up to each of `WAIT_STEPS`, and one beyond. */
  waitHistogram: WaitBin[]
  acceptedHistogram: WaitBin[]
  /** At each of `WAIT_STEPS`, and at `withinSeconds`, rising. */
  answeredWithin: ({ seconds: number } & Share)[]
  /** The months that have a kept question, rising. */
  latencyByMonth: ({ month: string } & Promptness)[]
  /** The 20 most used tags, in the order of `topTags`. */
  latencyByTag: ({ tag: string } & Promptness)[]
}

/** A cell with fewer questions says too little to show. */
export const FEWEST_QUESTIONS = 20

export interface Timing {
  questionsByHour: number[]
  answersByHour: number[]
  questionsByWeekday: number[]
  answersByWeekday: number[]
  /** By when the question was asked: 7 weekdays of 24 hours, 24 hours, and 7 weekdays. */
  promptnessByWeekdayAndHour: Promptness[][]
  promptnessByHour: Promptness[]
  promptnessByWeekday: Promptness[]
  /** The finest of the three in which at least half of the cells have `FEWEST_QUESTIONS`, or else `weekday`. */
  grain: 'weekday-and-hour' | 'hour' | 'weekday'
}

export interface Tags {
  distinctTags: number
  /** Up to 200, most used first, and then by name. */
  topTags: { tag: string; questions: number }[]
  /** Of the kept questions. Each lists the months in which it was used, rising. */
  tagTrends: { tag: string; months: { month: string; questions: number }[] }[]
}

export interface RankedPost {
  id: number
  /** Its position in the Posts dataset, from which its body can be fetched. */
  row: number
  /** An answer's is its question's, or null if that is not in the dump. */
  title: string | null
  value: number
}

export interface RankedUser {
  id: number
  name: string | null
  value: number
}

/** The 100 highest, highest first, and the 10 lowest, lowest first. Ties go to the lower id, and absent values count as 0. */
export interface Ranking {
  top: RankedPost[]
  bottom: RankedPost[]
}

export interface Rankings {
  questionsByScore: Ranking
  /** Null if the whole dump has no favourites. */
  questionsByFavourites: Ranking | null
  questionsByViews: Ranking
  answersByScore: Ranking
  /**
   * The 100 highest, without the Community account, whose id is -1. Once a period or tag is chosen, only of the
   * owners of the kept posts.
   */
  usersByReputation: RankedUser[] | null
  usersByUpvotes: RankedUser[] | null
  usersByDownvotes: RankedUser[] | null
}

/** Each part is asked for by itself, so that it can be drawn as soon as it is there. */
export interface SiteReport {
  overview: Overview
  latency: Latency
  timing: Timing
  tags: Tags
  rankings: Rankings
}

/** The posts behind a mark of a chart: those in the scope for which all that is given holds. */
export interface SiteMark {
  posts: 'questions' | 'answers'
  month?: string
  weekday?: number
  hour?: number
  tag?: string
  /** Only each owner's first post, be that a question or an answer, as `newAuthors` counts. `posts` is then ignored. */
  firstOfAuthor?: boolean
  /** For answers: `not-after-question`. The rest are for questions. */
  status?: 'answered' | 'unanswered' | 'accepted' | 'favourited' | 'without-wait' | 'not-after-question'
  wait?: Omit<WaitBin, 'count'>
  acceptedWait?: Omit<WaitBin, 'count'>
  /** The questions that a `Share` for this time counts as answered. */
  answeredWithinSeconds?: number
}
