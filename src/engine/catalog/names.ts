const PACKING = /(\.(gz|bz2|xz|zst|zip|7z))+$/i
const COPY_MARK = /( \(\d+\)|[ _-]+copy( \d+)?)(?=(\.\w+)*$)/i

/** `sales.csv` for `sales.csv.gz`. */
export function withoutPacking(name: string): string {
  return name.replace(PACKING, '')
}

/** `sales.csv` for `sales (1).csv.gz`. */
export function originalName(name: string): string {
  return withoutPacking(name).replace(COPY_MARK, '')
}
