<script setup lang="ts">
import { ArrowLeft } from '@lucide/vue'
import SiteComparison from '../reports/compare/SiteComparison.vue'
import { INDEX_FILE, type Page } from '../reports/export/page.ts'
import ReportHeading from '../reports/ReportHeading.vue'
import { describeScope } from '../reports/site/settings.ts'
import ExportedSite from './ExportedSite.vue'

const { page } = defineProps<{ page: Page }>()
const scope = describeScope(page.settings).join(', ')
</script>

<template>
  <main class="report">
    <template v-if="page.kind === 'site'">
      <nav class="back">
        <a class="link row" :href="INDEX_FILE"><ArrowLeft /> All sites</a>
      </nav>
      <ExportedSite :page
        ><span v-if="scope" class="accent">{{ scope }}</span></ExportedSite
      >
    </template>
    <template v-else>
      <ReportHeading :title="page.title"
        ><span class="accent">{{ scope }}</span></ReportHeading
      >
      <div class="cards">
        <SiteComparison v-slot="{ site }" :sites="page.sites">
          <a class="link cut" :href="page.files[site.key]">{{ site.name }}</a>
        </SiteComparison>
      </div>
    </template>
    <footer class="small muted">
      Made with Sluice. Stack Exchange content is by its contributors, under CC BY-SA.
    </footer>
  </main>
</template>

<style>
/* A web page scrolls as a whole, and its text can be selected. */
html:has(main.report) {
  &,
  body,
  #app,
  main.report {
    height: auto;
    overflow: visible;
    background: var(--panel);
    user-select: text;
  }

  @media print {
    --panel: #ffffff;

    color-scheme: light;
    print-color-adjust: exact;
  }
}
</style>

<style scoped>
.report > .back {
  display: flex;
  padding-top: 14px;
}

a {
  text-decoration: none;
}

.report > footer {
  padding-top: 20px;
}
</style>
