import { SluiceError } from '../contract/errors.ts'
import type { OpenedFeed } from '../contract/feeds/api.ts'
import { scheduleWords } from '../contract/feeds/schedule.ts'
import { readFeedRecipe } from '../engine/feeds/recipe.ts'
import { secretVariable } from '../engine/feeds/secrets.ts'
import { runFeedAloud } from './feed-aloud.ts'
import { print } from './terminal.ts'

interface FeedFlags {
  explain?: boolean
  once?: boolean
}

function explanation({ feed, reach }: OpenedFeed): string[] {
  const secrets = reach.secrets.map(({ name, label, isOptional }) => {
    const variable = secretVariable(name)
    return `${label}: ${variable}${process.env[variable] ? '' : isOptional ? '  (optional, not set)' : '  (not set)'}`
  })
  const schedule = feed.schedule ? [`${scheduleWords(feed.schedule)}, in the window`] : []
  return Object.entries({ Reads: reach.reads, Writes: reach.writes, Secrets: secrets, Schedule: schedule })
    .filter(([, lines]) => lines.length > 0)
    .flatMap(([title, lines]) => [title, ...lines.map((line) => `  ${line}`)])
}

export async function runFeedCommand(path: string, inputs: string[], flags: FeedFlags): Promise<void> {
  const opened = (await readFeedRecipe(path))!
  const hasOthers = Object.keys(flags).some((flag) => !['explain', 'once'].includes(flag))
  if (inputs.length > 0 || hasOthers)
    throw new SluiceError(
      'usage',
      `${path} is a feed, which takes no inputs, and only --explain, --once and --workspace.`,
      {
        advice: 'Change its settings in the recipe.',
      },
    )
  if (flags.explain) print(explanation(opened))
  else await runFeedAloud(opened.feed, { once: flags.once })
}
