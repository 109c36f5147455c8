/** One number of a report. */
export interface Figure {
  name: string
  value: string
  detail?: string
  /** The figure that the report leads with. */
  leads?: boolean
  /** A newer value is on its way. */
  stale?: boolean
  showRows?(): void
}
