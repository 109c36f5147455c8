import type { Api } from '../../contract/api.ts'
import type { Workspace } from '../workspace/workspace.ts'

export const saveFile: (workspace: Workspace, ...args: Parameters<Api['saveFile']>) => Promise<void> = () =>
  Promise.reject(new Error('Not built.'))
