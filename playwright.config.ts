import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '*.spec.ts',
  // `npm run test:spark` starts the cluster that these need.
  testIgnore: process.env.SLUICE_TEST_SPARK ? [] : 'cluster*.spec.ts',
  // Each test starts a whole app, whose jobs use every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
})
