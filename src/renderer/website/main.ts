// The script of an exported report. It runs in any browser, with no engine behind it.
import '../ui/styles.ts'
import '../reports/report.css'
import { createApp } from 'vue'
import type { ChecksPage } from '../checks/export/page.ts'
import { DATA_ID, type Page } from '../reports/export/page.ts'
import ExportedChecks from './ExportedChecks.vue'
import ExportedPage from './ExportedPage.vue'

const page = JSON.parse(document.getElementById(DATA_ID)!.textContent) as Page | ChecksPage
document.title = page.title
// Charts measure their labels once, so the font comes first.
void document.fonts
  .load('1em "Inter Variable"')
  .finally(() => createApp(page.kind === 'checks' ? ExportedChecks : ExportedPage, { page }).mount('#app'))
