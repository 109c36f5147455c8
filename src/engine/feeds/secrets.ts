import { hash } from 'node:crypto'
import { SluiceError } from '../../contract/errors.ts'
import type { SecretNeed } from '../../contract/feeds/feed.ts'
import { SECRET_PREFIX, type SecretsApi, type Vault } from '../../contract/feeds/secrets.ts'
import type { Secrets } from './kind.ts'

/** The hash keeps `db-a.org` from being given the password of `db.a.org`. */
export function secretVariable(name: string): string {
  const words = name.match(/[a-z\d]+/gi) ?? []
  return `${SECRET_PREFIX}${words.join('_').slice(0, 48)}_${hash('sha256', name).slice(0, 16)}`.toUpperCase()
}

const fromEnvironment = (name: string): string | undefined => process.env[secretVariable(name)] || undefined

/** Those of the needs that the vault or else the environment has. */
export async function findSecrets(needs: SecretNeed[], vault?: Vault): Promise<Secrets> {
  const found = needs.map(async ({ name }) => [name, (await vault?.get(name)) ?? fromEnvironment(name)])
  return Object.fromEntries(await Promise.all(found))
}

export function requireSecrets(needs: SecretNeed[], secrets: Secrets): Secrets {
  const lacking = needs.find(({ name, isOptional }) => !isOptional && secrets[name] === undefined)
  if (!lacking) return secrets
  throw new SluiceError('not-found', `${lacking.label} is not set.`, {
    advice: `Type it into its form in the window. Without the window, set ${secretVariable(lacking.name)}.`,
  })
}

/** Fails if one that is not optional is missing. A command has no vault. */
export const secretsFor = async (needs: SecretNeed[], vault?: Vault): Promise<Secrets> =>
  requireSecrets(needs, await findSecrets(needs, vault))

export function createSecretsApi(vault: Vault): SecretsApi {
  return {
    async secretState(name) {
      const canKeep = await vault.canKeep()
      const typedIn = (await vault.get(name)) !== undefined && (canKeep ? 'key-store' : 'memory')
      const keptIn = typedIn || (fromEnvironment(name) ? 'environment' : null)
      return { keptIn, canKeep, variable: secretVariable(name) }
    },
    setSecret: (name, value) => vault.set(name, value),
  }
}
