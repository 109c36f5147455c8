/** Input past one of these is refused by name. */
export const LIMITS = {
  /** Of one row or XML record as written, which leaves room for a 64 MB field. */
  recordBytes: 128 * 2 ** 20,
  columns: 10_000,
  nesting: 100,
  /** Of all the entities that an XML file declares, fully expanded. */
  entityBytes: 2 ** 20,
  /** How many times its own size XML may grow by its declared entities. */
  entityGrowth: 10,
  /** In one store of the catalog. */
  storeFiles: 1_000_000,
} as const
