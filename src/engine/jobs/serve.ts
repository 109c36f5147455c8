import { toFailure } from '../../contract/errors.ts'
import { convert } from '../export/convert.ts'
import { ingest } from '../ingest/ingest.ts'
import { Meter } from './meter.ts'
import type { JobMessage, JobSpec } from './protocol.ts'

/** Does one job, in a process of its own. Its last message is a result or a failure. */
export async function serveJob(spec: JobSpec, post: (message: JobMessage) => void): Promise<void> {
  const meter = new Meter((progress) => post({ progress }))
  const { folder } = spec
  try {
    const work =
      spec.kind === 'convert'
        ? convert(spec.recipe, folder, meter, spec.table)
        : ingest({
            sources: spec.sources,
            donors: spec.donors,
            options: spec.options,
            folder,
            meter,
            countValues: true,
            onPreview: (preview) => post({ preview }),
          })
    post({ result: await work })
  } catch (error) {
    post({ failure: toFailure(error) })
  }
}
