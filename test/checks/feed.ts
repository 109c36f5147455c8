import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

const ROWS = 200
const CITIES = ['Oslo', 'Lima', 'Pune', 'Kyiv']
export const MARKUP = '</script><img src=x>'

function order(id) {
  return {
    order_id: String(id),
    userID: String(((id * 7919) % 97) + 1),
    city: CITIES[id % 4],
    amount: `${id}.25`,
    ref: String(id % 50),
    weight: String(id % 9),
    currency: 'EUR',
    unused: '',
  }
}

/**
 * Six synthetic days of orders, with a fault of every kind. Gives the paths, and the rows that a reader should keep,
 * each with its file and line, so that tests can count for themselves.
 */
export function writeFaultyFeed(folder) {
  const kept = []
  const paths = [1, 2, 3, 4, 5, 6].map((day) => {
    const file = `orders_2024030${day}.csv`
    let names = Object.keys(order(0))
    if (day >= 3) names = [...names, 'coupon']
    if (day === 4) names = names.filter((name) => name !== 'weight')
    if (day === 6) names = ['city', ...names.filter((name) => name !== 'city')]
    const rows = Array.from({ length: ROWS }, (_, index) => ({
      ...order((day - 1) * ROWS + index + 1),
      coupon: `C${index % 3}`,
    }))
    if (day === 1) [rows[4].weight, rows[5].weight, rows[6].weight] = ['NA', 'NA', '']
    if (day === 2) [rows[9].ref, rows[10].ref, rows[11].ref] = ['TBD', 'TBD', MARKUP]
    if (day === 3) [rows[0].city, rows[1].city, rows[2].city] = ['N/A', '', 'N/A']
    if (day === 5) rows.push(rows[7], rows[7], { ...rows[8], amount: '0.5' })
    const lines = rows.map((row) => names.map((name) => row[name]).join(','))
    if (day === 3) lines[49] = lines[49].replace(/,,C\d$/, '')
    if (day === 4) lines.push('1,2,3,4,5,6,7,8,9,too long')
    kept.push(...rows.map((row, index) => ({ ...row, file, line: index + 2 })))
    writeFileSync(join(folder, file), `${[names.join(','), ...lines].join('\n')}\n`)
    return join(folder, file)
  })
  return { paths, kept }
}
