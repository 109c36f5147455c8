import * as z from 'zod'
import { readAddress, type Server, serverSecret } from '../../contract/feeds/server.ts'
import { exactly, type Fields, path, text } from '../recipes/checks.ts'

export { serverSecret }

/** `read` gives what is wrong with an address as a text. */
export const serverFields = (read: (server: Server) => object | string): Fields<Server> => ({
  url: text.superRefine((url, context) => {
    const address = read({ url })
    if (typeof address === 'string') context.addIssue({ code: 'custom', message: address })
  }),
  tls: z.enum(['verify', 'off']).optional(),
  caFile: path.optional(),
})

export const serverSchema: z.ZodType<Server> = exactly<Server>(serverFields(readAddress))

export function withServerPaths(server: Server, change: (path: string) => string): Server {
  const address = readAddress(server)
  if (typeof address !== 'string' && address.kind === 'sqlite')
    return { url: `sqlite:${change(address.path)}` }
  return server.caFile ? { ...server, caFile: change(server.caFile) } : server
}
