import { Command, CommanderError, Option } from 'commander'
import { toFailure } from '../contract/errors.ts'
import { DIALECTS } from '../contract/inspect.ts'
import { addCatalogCommands, addCategoryInput } from './catalog-commands.ts'
import { addClusterCommands, addClusterOption } from './cluster-commands.ts'
import { addConvertCommands } from './convert-commands.ts'
import { addFlightsCommand } from './flights-command.ts'
import { addImportCommand } from './import-command.ts'
import { addReadOptions, collect, wholeNumber } from './read-options.ts'
import { addRegressCommand } from './regress-command.ts'
import { addRunCommand } from './run-command.ts'
import { addSqlCommand } from './sql-command.ts'
import { EXIT, printFailure } from './terminal.ts'

// Each command is loaded only when it runs, since start-up time counts.
const program = new Command('sluice')
  .description('Inspect, profile and convert big data dumps.')
  .exitOverride()
  .showHelpAfterError('Add --help for the options.')

program
  .command('open')
  .description('open the window, with these files or folders')
  .argument('[paths...]')
  .allowUnknownOption()
  .action(async (paths: string[]) => (await import('./launch.ts')).launchWindow(paths))

const addInputOptions = (command: Command): Command => addReadOptions(addCategoryInput(command))

addConvertCommands(program, addInputOptions)

addInputOptions(
  program
    .command('profile')
    .description('print exact statistics of every column')
    .argument('[inputs...]')
    .option('--json', 'print them as JSON'),
).action(async (inputs, flags) => (await import('./profile.ts')).profileCommand(inputs, flags))

addInputOptions(
  program
    .command('check')
    .description('look for schema drift, odd values, duplicates and damaged rows')
    .argument('[inputs...]')
    .option('--key <column>', 'also look for repeats of this key; repeat it for several columns', collect)
    .option('--json', 'print the findings as JSON'),
).action(async (inputs, flags) => (await import('./check.ts')).checkCommand(inputs, flags))

program
  .command('inspect')
  .description('show how a Parquet, ORC, Avro, SequenceFile or Arrow file is built, from its metadata')
  .argument('<input>')
  .option('--member <name>', 'the member of an archive')
  .option(
    '--where <condition>',
    'show what a filter such as "year >= 2020" could skip; may be repeated',
    collect,
  )
  .option('--json', 'print everything, as JSON')
  .action(async (input, flags) => (await import('./inspect.ts')).inspectCommand(input, flags))

addInputOptions(
  program
    .command('schema')
    .description('print the schema for another system, with the narrowest types that the values allow')
    .argument('[inputs...]')
    .addOption(new Option('--as <target>', 'the system').choices(Object.keys(DIALECTS)).makeOptionMandatory())
    .option('--declared', 'keep the types as wide as they are declared, with every column optional')
    .option('--name <name>', "of the table or record; the input's if left out"),
).action(async (inputs, flags) => (await import('./schema.ts')).schemaCommand(inputs, flags))

addReadOptions(
  program
    .command('compare-schemas')
    .description("list what changed between two files or .avsc schemas, and whether Avro's rules allow it")
    .argument('<older>')
    .argument('<newer>')
    .option('--require-filled', "take a table's columns that have no missing value as required")
    .addOption(
      new Option('--expect <compatibility>', 'exit with 1 unless it holds').choices([
        'backward',
        'forward',
        'full',
      ]),
    )
    .option('--json', 'print the result as JSON'),
).action(async (older, newer, flags) =>
  (await import('./schema.ts')).compareSchemasCommand(older, newer, flags),
)

addCatalogCommands(program)
addSqlCommand(program, addInputOptions)
addRegressCommand(program, addInputOptions)
addRunCommand(program, addInputOptions)
addImportCommand(program)

const report = program.command('report').description('print the figures of a known dump')

function reportCommand(name: string, description: string): Command {
  return report
    .command(name)
    .description(description)
    .argument('<inputs...>')
    .option('--json', 'print every figure, as JSON')
    .option('--from <month>', 'the first month, such as 2021-03')
    .option('--to <month>', 'the last month')
}

reportCommand('stackexchange', 'of one site or many: archives, folders or Posts files')
  .option('--tag <tag>', 'only questions with this tag; repeat it to need several', collect)
  .option('--without-own-answers', 'leave out answers by the asker')
  .option('--time-zone <name>', 'for weekdays and hours, such as Europe/Paris; UTC if left out')
  .option('--within <seconds>', 'also give the share answered within this time', wholeNumber)
  .option('--trend-tag <tag>', 'give the monthly trend of this tag; may be repeated', collect)
  .action(async (inputs, flags) => (await import('./report.ts')).siteReportCommand(inputs, flags))

reportCommand('wikipedia', 'of a MediaWiki export: one file, its parts, or their folder')
  .option('--namespace <number>', 'only pages in this namespace', wholeNumber)
  .action(async (inputs, flags) => (await import('./report.ts')).wikiReportCommand(inputs, flags))

addFlightsCommand(report, addInputOptions)

addClusterCommands(program)
for (const command of [...program.commands, ...report.commands])
  if (command.parent === report || ['convert', 'profile', 'sql', 'run'].includes(command.name()))
    addClusterOption(command)

// A reader such as `head` may leave early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? EXIT.done : EXIT.failed),
)

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage
  else {
    const failure = toFailure(error)
    printFailure(failure)
    process.exitCode = failure.kind === 'usage' ? EXIT.usage : EXIT.failed
  }
}
