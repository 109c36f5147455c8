import type { ImportApi } from '../../../contract/feeds/import.ts'
import { type Server, serverSecret } from '../../../contract/feeds/server.ts'
import { scrubbing } from '../../feeds/scrub.ts'
import type { Services } from '../../services.ts'
import type { Session } from '../session.ts'

/** A table that is locked keeps even its description waiting. */
const TIMEOUT_MS = 60_000

export function createImportApi(services: Services): ImportApi {
  async function ask<Result>(server: Server, work: (session: Session) => Promise<Result>): Promise<Result> {
    const secrets = await services.secrets([serverSecret(server) ?? []].flat())
    const { openSession } = await import('../session.ts')
    return scrubbing(secrets, async () => {
      await using session = await openSession(server, secrets, AbortSignal.timeout(TIMEOUT_MS))
      return await work(session)
    })
  }
  return {
    importTables: (server) =>
      ask(server, async (session) =>
        (await session.tables()).filter(({ name }) => !name.startsWith('_sluice_')),
      ),
    importColumns: (server, { table, query }) =>
      ask(server, async (session) => {
        const { columns, primaryKey } = await (
          await import('./source.ts')
        ).describeSource(session, { table, query })
        return { columns, key: primaryKey }
      }),
  }
}
