import { type Command, Option } from 'commander'

export function addRunCommand(parent: Command, addInputOptions: (command: Command) => Command): void {
  addInputOptions(
    parent
      .command('run')
      .description('run a feed, or do what a recipe says on its own source, other files or a category')
      .argument('<recipe>')
      .argument('[inputs...]')
      .option('-o, --output <path>', "in place of the recipe's; the extension names the format")
      .option('--force', "replace an existing output; outside the recipe's folder, only one that -o names")
      .option('--explain', 'print what it reads, does and writes, and run nothing')
      .option('--once', 'for a collector: take what is there and end, instead of waiting for more')
      .addOption(
        new Option('--local', 'run on this computer, whatever cluster it names').conflicts('cluster'),
      )
      .option('--workspace <folder>', 'in place of SLUICE_HOME'),
  ).action(async (recipe, inputs, { workspace, ...flags }) => {
    if (workspace) process.env.SLUICE_HOME = workspace
    await (await import('./run.ts')).runCommand(recipe, inputs, flags)
  })
}
