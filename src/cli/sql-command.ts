import type { Command } from 'commander'

export const addSqlCommand: (
  parent: Command,
  addInputOptions: (command: Command) => Command,
) => void = () => {}
