import { hash } from 'node:crypto'

/** Stands for a text that is too long or too private to be a name. Workspaces and databases keep these, so it must not change. */
export const shortDigest = (text: string): string => hash('sha256', text).slice(0, 32)

export const jsonDigest = (value: unknown): string => shortDigest(JSON.stringify(value))
