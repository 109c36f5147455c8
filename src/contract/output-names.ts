const EXTENSIONS =
  /(\.(csv|tsv|txt|xml|json|jsonl|ndjson|parquet|avro|orc|arrow|arrows|feather|ipc|seq|sequencefile|xlsx|gz|bz2|xz|zst|zip|tar|tgz|7z))+$/i

/** Windows takes a file of such a name for a device, whatever its extension. */
export const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))/i

/** A source's name without its folders and extensions, and without what a file name cannot hold. */
export function outputStem(name: string): string {
  const stem = (name.split(/[\\/]/).findLast(Boolean) ?? '').replace(EXTENSIONS, '')
  return stem.replace(/^\.+|[<>:"|?*\p{Cc}]|[. ]$/gu, '_').replace(WINDOWS_DEVICE, '$&_') || 'table'
}
