import { SHARED_FILE } from '../catalog.ts'
import { type Failure, SluiceError } from '../errors.ts'
import { WINDOWS_DEVICE } from '../output-names.ts'

const MAX_NAME_BYTES = 255
const UTF8 = new TextEncoder()

/** Without the query, which may hold a signature. */
export const shownUrl = ({ origin, pathname }: URL): string => origin + pathname

/** The same failure, said of a file or a line. */
export const failureOf = (subject: string, { kind, message, advice }: Failure): SluiceError =>
  new SluiceError(kind, `${subject}: ${message}`, { advice })

export function webUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href)
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
    throw new SluiceError('usage', 'The address must be a URL that starts with https:// or http://.')
  if (url.username || url.password)
    throw new SluiceError(
      'usage',
      'The address cannot hold a user or a password, since a recipe would keep it.',
    )
  url.hash = ''
  return url
}

function faultOf(part: string): string | undefined {
  if (part === '') return 'it has an empty part'
  if (part === '..' || /[/\\]/.test(part)) return 'it could lead out of the folder'
  if (/\p{Cc}/u.test(part)) return 'it holds a control character'
  if (part.startsWith('.')) return 'a store leaves out names that start with a dot'
  if (part.toLowerCase() === SHARED_FILE) return 'a store keeps its rules under that name'
  if (WINDOWS_DEVICE.test(part) || /[. ]$/.test(part)) return 'Windows cannot store it'
  if (UTF8.encode(part).length > MAX_NAME_BYTES) return `it is over ${MAX_NAME_BYTES} bytes long`
}

/** A path that stays inside the folder, and is the same on every system. */
export function safeName(parts: string[]): string {
  const name = parts.join('/')
  const fault = parts.map(faultOf).find(Boolean)
  if (fault)
    throw new SluiceError('usage', `${JSON.stringify(name.slice(0, 80))} cannot be a file's name: ${fault}.`)
  return name.replace(/[<>:"|?*]/g, '_')
}

/** Drops what is listed twice. Fails if two files would take one place on a drive that ignores letter case. */
export function withoutCollisions<File extends { name: string; url: URL }>(
  files: File[],
  advice: string,
): File[] {
  const keyOf = (name: string): string => name.normalize().toLowerCase()
  const byName = new Map<string, File>()
  function refuse(one: File, other: File): never {
    const message = `${shownUrl(one.url)} and ${shownUrl(other.url)} would both take the name ${one.name}.`
    throw new SluiceError('exists', message, { advice })
  }
  for (const file of files) {
    const earlier = byName.get(keyOf(file.name))
    if (!earlier) byName.set(keyOf(file.name), file)
    else if (earlier.url.href !== file.url.href) refuse(earlier, file)
  }
  for (const [key, file] of byName) {
    for (const { index } of key.matchAll(/\//g)) {
      const inPlaceOfFolder = byName.get(key.slice(0, index))
      if (inPlaceOfFolder) refuse(inPlaceOfFolder, file)
    }
  }
  return [...byName.values()]
}
