import * as z from 'zod'
import { readAddress, type Server, serverSecret } from '../../contract/feeds/server.ts'
import { exactly, path, text } from '../recipes/checks.ts'

export { serverSecret }

export const serverSchema: z.ZodType<Server> = exactly<Server>({
  url: text.superRefine((url, context) => {
    const address = readAddress({ url })
    if (typeof address === 'string') context.addIssue({ code: 'custom', message: address })
  }),
  tls: z.enum(['verify', 'off']).optional(),
  caFile: path.optional(),
})

export function withServerPaths(server: Server, change: (path: string) => string): Server {
  const address = readAddress(server)
  if (typeof address !== 'string' && address.kind === 'sqlite')
    return { url: `sqlite:${change(address.path)}` }
  return server.caFile ? { ...server, caFile: change(server.caFile) } : server
}
