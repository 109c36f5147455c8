import { basename, dirname, relative, sep } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { fingerprintOf } from '../workspace/fingerprint.ts'
import type { InputFile } from './lot.ts'
import { type Input, sourceName } from './table.ts'

/** Each goes by its path below the folder that holds them all, since files of several folders may share a name. */
function namesOf(inputs: Input[]): string[] {
  if (inputs.length === 1) return [sourceName(inputs[0])]
  let root = dirname(inputs[0].path)
  for (const { path } of inputs)
    while (!path.startsWith(root + sep) && dirname(root) !== root) root = dirname(root)
  return inputs.map(({ path }) =>
    dirname(path) === root ? basename(path) : relative(root, path).replaceAll(sep, '/'),
  )
}

export async function inputFiles(inputs: Input[]): Promise<InputFile[]> {
  const names = inputs.every(({ name }) => name) ? [] : namesOf(inputs)
  return Promise.all(
    inputs.map(async ({ path, member, name, date = null }, place) => ({
      ...(await fingerprintOf(path)),
      source: { path, member },
      name: name ?? names[place],
      date,
    })),
  )
}

/** For files that no catalog has dated. */
export async function findFileDates(files: InputFile[]): Promise<void> {
  const [{ findDates }, { dateText }] = await Promise.all([
    import('../catalog/find-dates.ts'),
    import('../catalog/file-date.ts'),
  ])
  const { dates, doubt } = findDates(files.map(({ name }) => name))
  if (!dates.some(Boolean)) {
    throw new SluiceError('usage', doubt ?? 'No date was found in the names of the files.', {
      advice: 'Add their folder as a store, and give their rule a date pattern.',
    })
  }
  files.forEach((file, place) => (file.date = dateText(dates[place])))
}

export async function refuseIfChanged(files: InputFile[]): Promise<void> {
  const now = await Promise.all(files.map(({ source }) => fingerprintOf(source.path).catch(() => null)))
  const place = files.findIndex(({ stamp }, place) => stamp !== now[place]?.stamp)
  const changed = files[place]
  if (!changed) return
  if (!now[place])
    throw new SluiceError('not-found', `${changed.source.path} went away while it was read.`, {
      advice: 'Check that it is still there, and that its drive is connected.',
    })
  throw new SluiceError('changed', `${changed.source.path} changed while it was read.`, {
    advice: 'Wait until it is fully written, then open it again.',
  })
}
