import type { Command } from 'commander'

export const addRunCommand: (
  parent: Command,
  addInputOptions: (command: Command) => Command,
) => void = () => {}
