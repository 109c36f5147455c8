import type { Command } from 'commander'

export const addImportCommand: (parent: Command) => void = () => {}
