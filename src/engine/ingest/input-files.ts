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

export async function refuseIfChanged(files: InputFile[]): Promise<void> {
  const now = await Promise.all(files.map(({ source }) => fingerprintOf(source.path)))
  const changed = files.find(({ stamp }, place) => stamp !== now[place].stamp)
  if (!changed) return
  throw new SluiceError('changed', `${changed.source.path} changed while it was read.`, {
    advice: 'Wait until it is fully written, then open it again.',
  })
}
