import type { Command } from 'commander'

export function addRegressCommand(parent: Command, addInputOptions: (command: Command) => Command): void {
  addInputOptions(
    parent
      .command('regress')
      .description('fit a linear model to every row')
      .usage('[options] [inputs...] <formula>')
      .argument('<arguments...>', "the inputs, and then a formula such as 'y ~ a + factor(b)'")
      .option('--json', 'print every figure, as JSON'),
  ).action(async (words: string[], flags) =>
    (await import('./regress.ts')).regressCommand(words.slice(0, -1), words.at(-1)!, flags),
  )
}
