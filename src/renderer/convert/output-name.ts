import { fileName } from '../ui/format.ts'

/** A dataset's name without its extensions, and without what a file name cannot hold. */
export function outputStem(name: string): string {
  const stem = fileName(name).replace(/(\.(csv|tsv|txt|xml|parquet|gz|bz2|xz|zst|zip|tar|tgz|7z))+$/i, '')
  return stem.replace(/[<>:"|?*\p{Cc}]/gu, '_') || 'table'
}
