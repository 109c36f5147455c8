import type { Command } from 'commander'

export function addRunCommand(parent: Command, addInputOptions: (command: Command) => Command): void {
  addInputOptions(
    parent
      .command('run')
      .description('do what a recipe says, on its own source or on other files or a category')
      .argument('<recipe>')
      .argument('[inputs...]')
      .option('-o, --output <path>', "in place of the recipe's; the extension names the format")
      .option('--force', "replace an existing output; outside the recipe's folder, only one that -o names")
      .option('--explain', 'print what it reads, does and writes, and run nothing'),
  ).action(async (recipe, inputs, flags) => (await import('./run.ts')).runCommand(recipe, inputs, flags))
}
