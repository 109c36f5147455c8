import { hash } from 'node:crypto'
import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app, safeStorage } from 'electron'
import type { Vault } from '../contract/feeds/secrets.ts'
import { replaceFile } from './replace-file.ts'

const inMemory = new Map<string, string>()

const fileOf = (name: string): string => join(app.getPath('userData'), 'secrets', hash('sha256', name))

/** Linux's `basic_text` encrypts with a key that everyone knows. */
const hasKeyStore = (): boolean =>
  safeStorage.isEncryptionAvailable() &&
  (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text')

function stored(name: string): string | undefined {
  try {
    const sealed = readFileSync(fileOf(name))
    return safeStorage.decryptString(sealed)
  } catch {
    // One that was sealed with another key, as on another computer, is asked for again like one never given.
    return undefined
  }
}

function store(file: string, value: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  replaceFile(file, safeStorage.encryptString(value), 0o600)
}

/** The system's key store is asked only once a secret is, since it may put up a prompt. */
export const vault: Vault = {
  canKeep: async () => hasKeyStore(),
  get: async (name) => inMemory.get(name) ?? stored(name),
  async set(name, value) {
    inMemory.delete(name)
    if (value && hasKeyStore()) return store(fileOf(name), value)
    rmSync(fileOf(name), { force: true })
    if (value) inMemory.set(name, value)
  },
}
