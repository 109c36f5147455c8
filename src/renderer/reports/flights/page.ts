import type { ChartData } from '../../../contract/charts.ts'
import type { Card } from '../../../contract/flights/card.ts'
import type { Imprint } from '../../website/single-file.ts'

export interface ExportedCard {
  title: string
  columns: number
  /** Without its steps, which may hold the path of the plane table. */
  card: Omit<Card, 'figures' | 'steps'> | string
  data?: ChartData
}

/** All that the exported page of the flights report shows. The page's script draws it. */
export interface FlightsPage extends Imprint {
  kind: 'flights'
  title: string
  /** The settings, in words. */
  about: string[]
  sections: { title: string; cards: ExportedCard[] }[]
}
