import type { Command } from 'commander'

export const addRegressCommand: (
  parent: Command,
  addInputOptions: (command: Command) => Command,
) => void = () => {}
