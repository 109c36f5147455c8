import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { CACHE, micromamba } from './conda.ts'

/** The last two give fastavro its codecs. */
export const TEST_PACKAGES = ['pyarrow', 'fastavro', 'openpyxl', 'cramjam', 'zstandard']

/** The path of a Python that imports `packages`: the user's if it does, else one made from conda-forge. */
export function pythonWith(packages: string[]): string {
  const prefix = join(CACHE, ['python', ...packages.toSorted()].join('-'))
  const cached = join(prefix, process.platform === 'win32' ? 'python.exe' : 'bin/python')
  const probe = `import ${['sys', ...packages].join(', ')}; print(sys.executable)`
  for (const python of [process.env.SLUICE_PYTHON || 'python3', cached]) {
    const { status, stdout } = spawnSync(python, ['-c', probe], { encoding: 'utf8' })
    if (status === 0) return stdout.trim()
  }

  const names = packages.join(' ')
  console.error(`Installing Python with ${names} from conda-forge into ${prefix}`)
  try {
    rmSync(prefix, { recursive: true, force: true })
    micromamba(['create', '--yes', '--prefix', prefix, 'python=3.11', ...packages])
    return cached
  } catch (cause) {
    const advice = `Run "python3 -m pip install ${names}", point SLUICE_PYTHON at a Python that has them, or install micromamba.`
    throw new Error(`No Python with ${names} was found. ${(cause as Error).message}\n${advice}`, { cause })
  }
}
