import type { Command } from 'commander'
import { addBucketOptions } from './bucket-options.ts'
import { addReadOptions } from './read-options.ts'

const stores = (): Promise<typeof import('./catalog.ts')> => import('./catalog.ts')
const rules = (): Promise<typeof import('./catalog-rules.ts')> => import('./catalog-rules.ts')
const categories = (): Promise<typeof import('./catalog-category.ts')> => import('./catalog-category.ts')

function addRange(command: Command): Command {
  return command
    .option('--from <date>', "the files' first date, such as 2014-09-01 or 2014-09")
    .option('--to <date>', 'their last date')
}

/** Lets a command take a category in place of files. */
export function addCategoryInput(command: Command): Command {
  return addBucketOptions(
    addRange(
      command
        .optionsGroup('A category as the input:')
        .option('--store <folder>', 'its store, a folder or s3://BUCKET/PREFIX, which is rescanned first')
        .option('--category <name>', 'its name; its saved settings apply, under any options for reading'),
    ),
  )
}

export function addCatalogCommands(program: Command): void {
  const catalog = program.command('catalog').description('index folders of feeds, and sort their files')
  const command = (parent: Command, usage: string, description: string): Command =>
    parent.command(usage).description(description)
  const printing = (parent: Command, usage: string, description: string): Command =>
    command(parent, usage, description).option('--json', 'print it as JSON')

  printing(catalog, 'list', 'list the stores').action(async (flags) => (await stores()).list(flags))
  printing(catalog, 'scan <store>', 'index a folder or an s3:// prefix, and say what has changed').action(
    async (store, flags) => (await stores()).scan(store, flags),
  )
  printing(catalog, 'summary <store>', "list the categories, with their files' dates and gaps").action(
    async (store, flags) => (await categories()).summary(store, flags),
  )
  addRange(
    printing(catalog, 'files <store> [category]', 'list the files, with their categories and dates'),
  ).action(async (store, category, flags) => (await categories()).files(store, category, flags))
  command(catalog, 'remove <store>', 'forget a store and its rules; no file is touched').action(
    async (store) => (await stores()).remove(store),
  )
  command(catalog, 'share <store>', 'write the rules and settings beside the data')
    .option('--adopt', 'take over those beside the data instead')
    .action(async (store, flags) => (await stores()).share(store, flags))

  addBucketOptions(
    command(catalog, 'publish <store> <s3-url>', 'write the rules and settings to a bucket').option(
      '--force',
      'replace those that are there',
    ),
  ).action(async (store, url, flags) => (await stores()).publish(store, url, flags))

  const rule = command(catalog, 'rule', 'the first rule whose glob matches a file gives its category')
  command(rule, 'add <store> <glob> <category>', 'add a rule at the end, or change the one with this glob')
    .option('--date <pattern>', 'such as YYYYMMDD.csv, or none; found from the names if left out')
    .option('--first', 'put it before all others')
    .action(async (store, glob, category, flags) => (await rules()).add(store, glob, category, flags))
  printing(rule, 'list <store>', 'list the rules, and what each takes').action(async (store, flags) =>
    (await rules()).list(store, flags),
  )
  command(rule, 'remove <store> <glob>', 'remove the rule with this glob').action(async (store, glob) =>
    (await rules()).remove(store, glob),
  )
  printing(rule, 'propose <store>', 'propose rules for the files that none matches')
    .option('--accept', 'add them')
    .action(async (store, flags) => (await rules()).propose(store, flags))

  printing(catalog, 'probe <store> <category>', "find a category's layout, columns and date column")
    .option('--apply', 'save what was found as its settings')
    .action(async (store, category, flags) => (await categories()).probe(store, category, flags))
  addReadOptions(
    printing(catalog, 'set <store> <category>', "change a category's settings, and print them")
      .option('--reset', 'start from no settings')
      .option('--date-column <name>', "the column with each row's date")
      .option('--spec <columns>', 'a column spec, such as "S:eventDate I:userID f:price"'),
  ).action(async (store, category, flags) => (await categories()).set(store, category, flags))
  addRange(printing(catalog, 'size <store> <category>', 'give the unpacked size, and the disk space needed'))
    .option('--exact', 'unpack what it takes to be exact; nothing is written')
    .action(async (store, category, flags) => (await categories()).size(store, category, flags))

  for (const each of [...catalog.commands, ...rule.commands]) {
    const usesStore =
      each.registeredArguments.length > 0 &&
      (each.parent === rule || !['remove', 'publish'].includes(each.name()))
    if (usesStore)
      addBucketOptions(each).hook('preAction', async () =>
        (await stores()).applyAccess(each.args[0], each.opts()),
      )
  }
}
