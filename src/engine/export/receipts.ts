import { existsSync } from 'node:fs'
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Conversion } from '../../contract/jobs.ts'
import type { Recipe } from '../../contract/recipe.ts'
import { jsonDigest } from '../text/digest.ts'
import { fingerprintOf } from '../workspace/fingerprint.ts'
import { discard, receiptsFolder } from '../workspace/kept.ts'
import { filesIn } from './manifest.ts'

/** Says that a batch wrote an output, and from what, so that the batch can go on after an interruption. */
export interface Receipt {
  /** Where it is kept. */
  path: string
  /** Stand for what was asked, and for how the input stood. */
  order: string
  input: string
}

interface Filled extends Receipt {
  /** Stands for the output as it was written. */
  output: string
  conversion: Conversion
}

const receiptPath = (home: string, output: string): string =>
  join(receiptsFolder(home), jsonDigest(dirname(output)), jsonDigest(output))

/** Without the change time, which the rename into place alters. */
async function stampOf(output: string): Promise<string> {
  const files = (await stat(output)).isDirectory() ? (await filesIn(output)).sort() : ['']
  const stamps = []
  for (const file of files) {
    const { size, mtimeNs } = await stat(join(output, file), { bigint: true })
    stamps.push(`${file}:${size}:${mtimeNs}`)
  }
  return jsonDigest(stamps)
}

/** Comes before the output is moved into place, so that none is ever there without its receipt. */
export async function writeReceipt(receipt: Receipt, staged: string, conversion: Conversion): Promise<void> {
  const filled: Filled = { ...receipt, output: await stampOf(staged), conversion }
  await mkdir(dirname(receipt.path), { recursive: true, mode: 0o700 })
  await writeFile(receipt.path, JSON.stringify(filled))
}

/** The receipt of an earlier try, if its output is still as that left it. */
async function standing({ path, order }: Receipt, output: string): Promise<Filled | undefined> {
  const filled: Filled = JSON.parse(await readFile(path, 'utf8'))
  return filled.order === order && filled.output === (await stampOf(output)) ? filled : undefined
}

/**
 * What is left to do for one input of a batch: nothing if it is `done`. An output that an interrupted try made of an
 * input which has changed since is the batch's own to replace. `stored` stands for an input that is a dataset.
 */
export async function resumption(
  home: string,
  { sources, read, columns, output: { replace, ...output } }: Recipe,
  stored?: unknown,
): Promise<{ receipt: Receipt; replace?: boolean; done?: Conversion }> {
  const stamps = stored ?? (await Promise.all(sources.map(({ path }) => fingerprintOf(path))))
  const receipt = {
    path: receiptPath(home, output.path),
    order: jsonDigest([sources, read, columns, output]),
    input: jsonDigest(stamps),
  }
  const earlier = await standing(receipt, output.path).catch(() => undefined)
  if (!earlier) return { receipt, replace }
  const { rejectsPath, replacedPath } = earlier.conversion
  const isDone =
    earlier.input === receipt.input && [rejectsPath, replacedPath].every((path) => !path || existsSync(path))
  return { receipt, replace: true, done: isDone ? earlier.conversion : undefined }
}

/** For a batch that has run to its end. */
export function discardReceipts(home: string, outputs: string[]): void {
  discard(outputs.map((output) => receiptPath(home, output)))
}
