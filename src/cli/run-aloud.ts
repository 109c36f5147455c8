import type { Conversion } from '../contract/jobs.ts'
import type { OpenedRecipe } from '../contract/recipe-file.ts'
import { stagingFolder } from '../engine/export/destination.ts'
import { type Consent, conversionOf } from '../engine/recipes/review.ts'
import { runRecipe } from '../engine/recipes/run.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import { printCaveats, sayConverted } from './convert.ts'
import { EXIT, terminalMeter, withCleanUp } from './terminal.ts'

/** Runs a recipe, says what was done, and sets the exit status. `explain` may reword a failure of the work itself. */
export async function runAloud(
  opened: OpenedRecipe,
  consent: Consent,
  explain = (error: unknown): unknown => error,
): Promise<void> {
  const home = workspaceHome()
  const workspace = new Workspace(home)
  const folders: string[] = []
  async function run(): Promise<Conversion> {
    const { output } = await conversionOf(workspace, opened, consent)
    folders.push(workspace.scratch.create(stagingFolder(output)))
    folders.push(workspace.newWorkFolder())
    const [staging, folder] = folders
    const job = { ...opened, ...consent, home, folder, staging }
    return runRecipe(job, terminalMeter(), printCaveats).catch((error) => Promise.reject(explain(error)))
  }
  const conversion = await withCleanUp(run, () => {
    for (const folder of folders) workspace.scratch.remove(folder)
    workspace.close()
  })
  sayConverted(conversion, conversion.path)
  if (conversion.rejectsPath || conversion.setAsideElsewhere > 0) process.exitCode = EXIT.setAside
}
