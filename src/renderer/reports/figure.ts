/** One number of a report. */
export interface Figure {
  name: string
  value: string
  detail?: string
  /** The figure that the report leads with. */
  leads?: boolean
  showRows?(): void
}
