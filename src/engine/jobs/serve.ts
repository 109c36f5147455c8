import { toFailure } from '../../contract/errors.ts'
import { convert } from '../export/convert.ts'
import { ingest } from '../ingest/ingest.ts'
import { Meter } from './meter.ts'
import type { JobMessage, JobSpec } from './protocol.ts'

async function work(
  spec: JobSpec,
  post: (message: JobMessage) => void,
  signal: AbortSignal,
): Promise<unknown> {
  const meter = new Meter((progress) => post({ progress }))
  const { folder } = spec
  if (spec.kind === 'convert') {
    const onCluster = spec.cluster && { access: spec.cluster, signal }
    return convert(spec.recipe, folder, meter, spec.table, undefined, { ...spec.resuming, onCluster })
  }
  if (spec.kind === 'compare')
    return (await import('../compare/compare.ts')).compareFormats(spec.table, spec.request, folder, meter)
  if (spec.kind === 'recipe')
    return (await import('../recipes/run.ts')).runRecipe(spec, meter, undefined, signal)
  if (spec.kind === 'feed') return (await import('../feeds/job.ts')).serveFeedJob(spec, meter, signal)
  if (spec.kind === 'query') {
    const { ingestQuery } = await import('../sql/ingest-query.ts')
    return ingestQuery({
      ...spec,
      meter,
      signal,
      resolve: async ({ source }) => spec.inputs[JSON.stringify(source)],
    })
  }
  const { sources, donors, cluster, options, keepIn } = spec
  return ingest({
    sources,
    donors,
    keepIn,
    cluster,
    signal,
    options,
    folder,
    meter,
    countValues: true,
    onPreview: (preview) => post({ preview }),
  })
}

/** Does one job, in a process of its own. Its last message is a result or a failure. */
export async function serveJob(
  spec: JobSpec,
  post: (message: JobMessage) => void,
  signal: AbortSignal,
): Promise<void> {
  try {
    post({ result: await work(spec, post, signal) })
  } catch (error) {
    post({ failure: toFailure(error) })
  }
}
