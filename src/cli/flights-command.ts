import { type Command, InvalidArgumentError, Option } from 'commander'
import { type FlightChoice, QUANTILES, RANKINGS } from '../contract/flights.ts'
import { collect } from './read-options.ts'

function route(text: string): FlightChoice {
  const [, origin, dest] = /^(\w+)-(\w+)$/.exec(text) ?? []
  if (!origin) throw new InvalidArgumentError('It must be two airports, such as JFK-SFO.')
  return { origin, dest }
}

export function addFlightsCommand(parent: Command, addInputOptions: (command: Command) => Command): void {
  addInputOptions(
    parent
      .command('flights')
      .description('of flights with the Data Expo columns: files, a folder or a category')
      .argument('[inputs...]')
      .option('--json', 'print every figure, as JSON')
      .option('--route <from-to>', 'only flights on this route, such as JFK-SFO', route)
      .option('--airport <code>', 'only flights to or from this airport')
      .option('--carrier <code>', 'only flights of this carrier')
      .option('--period <months>', 'only flights in these years or months, such as 2004 or 2003-06..2005-12')
      .option(
        '--compare <period>',
        'give it twice: each a year, month or day, or a range such as 2001-09-11..2001-09-30',
        collect,
      )
      .option(
        '--planes <file>',
        'a table of planes, for their ages; otherwise ages count from first appearance',
      )
      .option('--plane-tail <column>', 'its tail numbers, if the name does not tell')
      .option('--plane-year <column>', 'its years of building, if the name does not tell')
      .option(
        '--placeholder <tail>',
        'a tail number that is no plane, with * and ? as wildcards; repeat it to replace the usual list',
        collect,
      )
      .addOption(
        new Option('--quantile <quantile>', 'what the best time is judged by; 0.9 if left out').choices(
          Object.values(QUANTILES).map(String),
        ),
      )
      .addOption(
        new Option('--rank-by <figure>', 'of the delay passed on; minutes if left out').choices(
          Object.keys(RANKINGS),
        ),
      ),
  ).action(async (inputs, flags) => (await import('./flights.ts')).flightsCommand(inputs, flags))
}
