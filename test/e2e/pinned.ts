/** Opens a file with these charts on its dashboard, as if they had been pinned in an earlier sitting. */
export async function openWithCharts(sluice, path, specs, steps = []) {
  const { createService } = await import('../../src/engine/service.ts')
  await sluice.open(path)
  await sluice.quit()
  const quiet = () => {}
  const { api, close } = createService({
    home: sluice.home,
    events: { jobChanged: quiet, datasetsChanged: quiet, storesChanged: quiet },
  })
  const [{ id: datasetId }] = await api.datasets()
  const dashboard = specs.map((spec, index) => ({ id: `chart-${index}`, title: '', spec }))
  await api.saveDocument('analysis', { id: 'pinned', datasetId, name: 'Charts', steps, dashboard })
  await close()
  const page = await sluice.start()
  await sluice.section('Charts').click()
  await page.getByText(`Dashboard (${specs.length})`).click()
  return page
}
