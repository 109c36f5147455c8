import * as z from 'zod'
import type { SecretNeed } from '../../contract/feeds/feed.ts'
import type { Server } from '../../contract/feeds/server.ts'

export const serverSchema: z.ZodType<Server> = z.never()

export const serverSecret: (server: Server) => SecretNeed | undefined = () => undefined

export const withServerPaths: (server: Server, change: (path: string) => string) => Server = (server) =>
  server
