import { defineConfig } from '@playwright/test'
import base from '../../playwright.config.ts'

// Apart from the other tests, since these need npm's registry.
export default defineConfig({ ...base, testDir: '.', outputDir: '../../test-results', timeout: 600_000 })
