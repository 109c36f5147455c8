import type { BirpcReturn } from 'birpc'
import type { Api, Events } from '../../contract/api.ts'
import type { Vault } from '../../contract/feeds/secrets.ts'
import { connectRpc } from '../../contract/rpc.ts'
import { createService } from '../../engine/service.ts'
import { workspaceHome } from '../../engine/workspace/home.ts'
import { channelOf } from '../channel.ts'
import type { QueryNotice } from '../messages.ts'
import { spawnJob } from './spawn-job.ts'

let window: BirpcReturn<Events, Api> | undefined

const events: Events = {
  jobChanged: (job) => void window?.jobChanged.asEvent(job),
  datasetsChanged: (datasets) => void window?.datasetsChanged.asEvent(datasets),
  storesChanged: (stores) => void window?.storesChanged.asEvent(stores),
  feedsChanged: (feeds) => void window?.feedsChanged.asEvent(feeds),
}

const inMain = Promise.withResolvers<Vault>()
const vault: Vault = {
  canKeep: async () => (await inMain.promise).canKeep(),
  get: async (name) => (await inMain.promise).get(name),
  set: async (name, value) => (await inMain.promise).set(name, value),
}

function startService(): ReturnType<typeof createService> {
  try {
    return createService({ home: workspaceHome(), spawnJob, vault, events })
  } catch (error) {
    // Starting again would not mend the workspace, so every call tells the window what is wrong with it.
    return { api: new Proxy({} as Api, { get: () => () => Promise.reject(error) }), close: async () => {} }
  }
}

const service = startService()

process.parentPort.on('message', ({ data, ports: [port] }) => {
  const { type }: QueryNotice = data
  if (type === 'close') void service.close().finally(() => process.exit(0))
  if (type === 'vault') inMain.resolve(connectRpc<Vault, object>({}, channelOf(port)))
  if (type === 'window') window = connectRpc<Events, Api>(service.api, channelOf(port))
})
