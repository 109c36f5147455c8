import { type Command, Option } from 'commander'
import { OUTPUT_FORMATS } from '../contract/recipe.ts'
import { wholeNumber } from './read-options.ts'

const names = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(',')]

export function addImportCommand(parent: Command): void {
  parent
    .command('import')
    .description('import a table or a query from a database, into a folder of parts')
    .argument('<url>', 'postgresql, mysql, clickhouse or oracle://USER@HOST:PORT/DATABASE, or sqlite:PATH')
    .requiredOption('-o, --output <folder>', 'where the parts go')
    .option('--table <[schema.]name>', 'the table or view')
    .option('--schema <name>', 'the table’s, where a name has a dot in it')
    .addOption(new Option('--query <sql>', 'instead of a table').conflicts(['table', 'schema']))
    .option('--columns <a,b>', 'only these', names)
    .option('--where <sql>', 'only the rows that meet this')
    .option('--as-text <a,b>', 'keep these as the server spells them', names)
    .option('--split-by <column>', 'of numbers or dates, to read in parallel')
    .option('--readers <count>', 'with --split-by (default: 4)', wholeNumber)
    .option('--boundary-query <sql>', 'gives the lowest and highest value to split between')
    .option('--check-column <column>', 'each run adds only the new rows')
    .option('--merge', 'also replace the rows that have changed, by key')
    .option('--key <a,b>', 'tells rows apart (default: the primary key)', names)
    .option(
      '--overlap <amount>',
      'how far behind the last value a run starts, in seconds or the column’s units',
      wholeNumber,
    )
    .option('--last-value <value>', 'import only the rows after this one')
    .addOption(new Option('--format <name>').choices(Object.keys(OUTPUT_FORMATS)).default('parquet'))
    .option('--codec <codec>', 'each format has its own')
    .addOption(
      new Option('--tls <mode>', 'default: verify, except on this computer').choices(['verify', 'off']),
    )
    .option('--ca-file <path>', 'the certificate of an authority to trust')
    .option('--force', 'start over, replacing all that was imported into the folder')
    .action(async (url: string, flags) => (await import('./import.ts')).importCommand(url, flags))
}
