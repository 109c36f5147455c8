/** A line of a `BarTable`. */
export interface BarRow {
  label: string
  /** Sets the length of its bar. */
  size: number
  /** The first is the one that `showRows` answers. */
  cells: string[]
  chosen?: boolean
  /** An https address. */
  link?: string
  /** Answers a click on the label. */
  pick?(): void
  showRows?(): void
}
