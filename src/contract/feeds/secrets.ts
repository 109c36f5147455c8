interface SecretState {
  /** `memory` lasts until the app quits. */
  keptIn: 'key-store' | 'memory' | 'environment' | null
  /** Whether the system has a key store, so that what is typed in outlasts the app. */
  canKeep: boolean
  /** The environment variable that holds it without the window. */
  variable: string
}

/** By `SecretNeed.name`. The window can never read one back. */
export interface SecretsApi {
  secretState(name: string): Promise<SecretState>
  /** An empty one is forgotten. */
  setSecret(name: string, value: string): Promise<void>
}

/** Where the secrets that are typed in are kept. */
export interface Vault {
  canKeep(): Promise<boolean>
  get(name: string): Promise<string | undefined>
  set(name: string, value: string): Promise<void>
}

/** Starts the name of every environment variable that holds a secret. */
export const SECRET_PREFIX = 'SLUICE_SECRET_'
