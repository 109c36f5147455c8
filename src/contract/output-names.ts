const EXTENSIONS =
  /(\.(csv|tsv|txt|xml|json|jsonl|ndjson|parquet|avro|orc|arrow|arrows|feather|ipc|seq|sequencefile|xlsx|gz|bz2|xz|zst|zip|tar|tgz|7z))+$/i

/** A source's name without its folders and extensions, and without what a file name cannot hold. */
export function outputStem(name: string): string {
  const stem = (name.split(/[\\/]/).findLast(Boolean) ?? '').replace(EXTENSIONS, '')
  return stem.replace(/^\.+|[<>:"|?*\p{Cc}]/gu, '_') || 'table'
}
