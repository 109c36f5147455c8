import { type Command, Option } from 'commander'
import { OUTPUT_FORMATS } from '../contract/recipe.ts'

export function addSqlCommand(parent: Command, addInputOptions: (command: Command) => Command): void {
  addInputOptions(
    parent
      .command('sql')
      .description('run one SQL query on files of any format')
      .argument('<query>', 'or - to read it from standard input')
      .argument(
        '[tables...]',
        'each as NAME=FILE, or a FILE that names itself; files given one NAME are merged',
      )
      .addOption(
        new Option('--format <name>', 'table, csv, tsv or jsonl; with -o, any').choices([
          'table',
          ...Object.keys(OUTPUT_FORMATS),
        ]),
      )
      .option('-o, --output <path>', 'write the result to a file such as out.parquet or out.csv.gz')
      .option('--force', 'replace an existing output'),
  ).action(async (query, tables, flags) => (await import('./sql.ts')).sqlCommand(query, tables, flags))
}
