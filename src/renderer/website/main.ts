// The script of an exported report. It runs in any browser, with no engine behind it.
import '../ui/styles.ts'
import '../reports/report.css'
import { type Component, createApp } from 'vue'
import type { ChecksPage } from '../checks/export/page.ts'
import type { DashboardPage } from '../dashboard/page.ts'
import { DATA_ID, type Page } from '../reports/export/page.ts'
import ExportedFlights from '../reports/flights/ExportedFlights.vue'
import type { FlightsPage } from '../reports/flights/page.ts'
import ExportedChecks from './ExportedChecks.vue'
import ExportedDashboard from './ExportedDashboard.vue'
import ExportedPage from './ExportedPage.vue'

type AnyPage = Page | ChecksPage | DashboardPage | FlightsPage

const COMPONENTS: Record<AnyPage['kind'], Component> = {
  index: ExportedPage,
  site: ExportedPage,
  checks: ExportedChecks,
  dashboard: ExportedDashboard,
  flights: ExportedFlights,
}

const page = JSON.parse(document.getElementById(DATA_ID)!.textContent) as AnyPage
document.title = page.title
// Charts measure their labels once, so the font comes first.
void document.fonts
  .load('1em "Inter Variable"')
  .finally(() => createApp(COMPONENTS[page.kind], { page }).mount('#app'))
