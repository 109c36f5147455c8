const PACKING = /(\.(gz|bz2|xz|zst|zip|7z))+$/i

/** `sales.csv` for `sales.csv.gz`. */
export function withoutPacking(name: string): string {
  return name.replace(PACKING, '')
}
