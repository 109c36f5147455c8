import type { Command } from 'commander'

export const addFlightsCommand: (
  parent: Command,
  addInputOptions: (command: Command) => Command,
) => void = () => {}
