import { CommandWorkspace } from '../engine/workspace/for-command.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { whileUnchanged } from '../engine/workspace/in-place.ts'
import { withCleanUp } from './terminal.ts'

/** What `work` leaves in the workspace only for itself is removed, also if the command is stopped. */
export function withWorkspace<Result>(
  work: (workspace: CommandWorkspace) => Promise<Result>,
): Promise<Result> {
  const workspace = new CommandWorkspace(workspaceHome())
  return withCleanUp(
    () => whileUnchanged(workspace.tables, () => work(workspace)).finally(() => workspace.clusters.close()),
    () => workspace.clear(),
  )
}
