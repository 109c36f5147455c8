import { join, resolve } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { isBucketUrl, objectUrl, placeOf } from '../../contract/feeds/bucket.ts'

/** The one spelling of a path or of an `s3://` URL. A relative path counts from `folder`. */
export const located = (path: string, folder = ''): string =>
  isBucketUrl(path) ? path.replace(/\/$/, '') : resolve(folder, path)

/** Of a file in a store. */
export const pathIn = (store: string, name: string): string =>
  isBucketUrl(store) ? `${store}/${name}` : join(store, name)

/** An object's URL as the prefix that holds it and its name there. */
export function splitUrl(url: string): { folder: string; name: string } {
  const [, folder, name] = /^(s3:\/\/.+)\/([^/]+)$/s.exec(url) ?? []
  if (!name || name === '.' || name === '..')
    throw new SluiceError('usage', `${url} does not name an object.`, {
      advice: 'Name one as s3://BUCKET/KEY. A prefix is read as a store, with --store and --category.',
    })
  return { folder: located(objectUrl({ url: folder })), name }
}

export const bucketNameOf = (url: string): string => placeOf({ url: url.split('/', 3).join('/') }).name
