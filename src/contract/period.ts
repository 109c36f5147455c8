/** Whole UTC months, spelled `YYYY-MM`. Both ends are included. */
export interface Period {
  from: string
  to: string
}
