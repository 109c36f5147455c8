"""The flights report, from the definitions in docs/flights.md, a row at a time and with nothing of Sluice's."""
import argparse
import csv
import json
import math
from collections import Counter
from datetime import date
from fnmatch import fnmatchcase
from fractions import Fraction

from common import grouped, mean, quantile

QUANTILES = {'p50': 0.5, 'p90': 0.9, 'p99': 0.99, 'p999': 0.999, 'p9999': 0.9999}
CODES = {'A': 'Carrier', 'B': 'Weather', 'C': 'Air traffic system', 'D': 'Security'}
CAUSES = {'CarrierDelay': 'Carrier', 'WeatherDelay': 'Weather', 'NASDelay': 'Air traffic system',
          'SecurityDelay': 'Security', 'LateAircraftDelay': 'Late aircraft'}
TEXTS = {'UniqueCarrier', 'TailNum', 'Origin', 'Dest', 'CancellationCode'}

flags = argparse.ArgumentParser()
flags.add_argument('inputs', nargs='+')
for name in ['route', 'airport', 'carrier', 'period', 'planes']:
    flags.add_argument(f'--{name}')
flags.add_argument('--compare', action='append')
flags.add_argument('--placeholder', action='append')
flags.add_argument('--quantile', type=float, default=0.9)
flags.add_argument('--rank-by', default='minutes')
options = flags.parse_args()


def lines(path):
    with open(path, encoding='latin-1', newline='') as file:
        return list(csv.DictReader(file))


def parsed(line):
    row = {key: text if key in TEXTS else None if text in ('', 'NA') else int(text) for key, text in line.items()}
    row['date'] = date(row['Year'], row['Month'], row['DayofMonth']).isoformat()
    tail = row['TailNum']
    listed = options.placeholder or ['NA', '0', '000000', 'UNKNOW', '*NKNO*']
    fake = any(fnmatchcase(tail.upper(), each.upper()) if set(each) & set('*?') else tail == each for each in listed)
    row['plane'] = None if fake or not tail else tail
    return row


def ends(span):
    return span.split('..')[0], span.split('..')[-1]


def within(day, span):
    start, end = ends(span or '0000..9999')
    return start <= day[:len(start)] and day[:len(end)] <= end


def is_among(row, choice):
    return all(code in {'origin': [row['Origin']], 'dest': [row['Dest']], 'carrier': [row['UniqueCarrier']],
                        'airport': [row['Origin'], row['Dest']]}[key] for key, code in choice.items())


def values(rows, key):
    return [row[key] for row in rows if row[key] is not None]


def clock(hhmm):
    return hhmm // 100 * 60 + hhmm % 100 if hhmm is not None and hhmm % 100 < 60 and 0 <= hhmm < 4800 else None


everything = [parsed(line) for path in options.inputs for line in lines(path)]
only = {key: code for key, code in [*zip(['origin', 'dest'], options.route.split('-') if options.route else []),
                                    ('airport', options.airport), ('carrier', options.carrier)] if code}
in_period = [row for row in everything if within(row['date'], options.period)]
flights = [row for row in in_period if is_among(row, only)]
days = sorted({row['date'] for row in in_period})
span = (date.fromisoformat(days[-1]) - date.fromisoformat(days[0])).days + 1
fine = 10 if span <= 92 else 7
coarse = 4 if span > 1827 else fine


def caused(rows):
    return sum(sum(values(rows, key)) for key in CAUSES)


def totals(rows):
    arrivals = values(rows, 'ArrDelay')
    return {'flights': len(rows), 'cancelled': sum(values(rows, 'Cancelled')), 'diverted': sum(values(rows, 'Diverted')),
            'arrivals': len(arrivals), 'lateArrivals': sum(delay >= 15 for delay in arrivals),
            'meanDepDelay': mean(values(rows, 'DepDelay')), 'meanArrDelay': mean(arrivals),
            'weatherShare': sum(values(rows, 'WeatherDelay')) / caused(rows) if caused(rows) else None}


def best_time(key):
    groups = grouped([row for row in flights if row['DepDelay'] is not None], key)
    slots = [{'at': at, 'flights': len(groups[at]),
              **{name: quantile(values(groups[at], 'DepDelay'), share) for name, share in QUANTILES.items()}}
             for at in sorted(groups, key=lambda at: (at is None, at))]
    fewest = max(100, round(10 / (1 - options.quantile)))
    judged = next(name for name, share in QUANTILES.items() if share == options.quantile)
    ranked = sorted([slot for slot in slots if slot['at'] is not None and slot['flights'] >= fewest],
                    key=lambda slot: [slot[name] for name in [judged, *QUANTILES]])
    best, worst = (ranked[0]['at'], ranked[-1]['at']) if len(ranked) > 1 else (None, None)
    return {'quantile': options.quantile, 'fewestFlights': fewest, 'best': best, 'worst': worst, 'slots': slots}


def traffic(choice):
    counts = Counter(row['date'][:fine] for row in in_period if is_among(row, choice))
    series = [{'period': period, 'flights': counts[period], 'days': covered, 'flightsPerDay': counts[period] / covered}
              for period, covered in Counter(day[:fine] for day in days).items()]
    return {'choice': choice, 'flights': sum(counts.values()), 'series': series} if counts else None


def commonest(names, label):
    counts = sorted(Counter(names).items(), key=lambda item: (-item[1], item[0]))
    return [{label: name, 'flights': count} for name, count in counts[:50]] or None


def route(row):
    return f"{row['Origin']} to {row['Dest']}"


def causes():
    cancelled = [(row['date'][:coarse], CODES.get(row['CancellationCode'], 'Not recorded')) for row in flights if row['Cancelled']]
    scheduled = Counter(row['date'][:coarse] for row in flights)
    periods = sorted(grouped(flights, lambda row: row['date'][:fine]).items())
    return {
        'cancellations': commonest([cause for _, cause in cancelled], 'cause'),
        'cancellationsOverTime': [{'period': period, 'cause': cause, 'cancelled': count, 'scheduled': scheduled[period]}
                                  for (period, cause), count in sorted(Counter(cancelled).items())] or None,
        'delayCauses': {'minutes': caused(flights), 'weatherShare': totals(flights)['weatherShare'],
                        'causes': [{'cause': cause, 'minutes': sum(values(flights, key))} for key, cause in CAUSES.items()],
                        } if caused(flights) else None,
        'weatherOverTime': [{'period': period, 'weatherMinutes': sum(values(rows, 'WeatherDelay')), 'minutes': caused(rows)}
                            for period, rows in periods if caused(rows)] or None}


def comparison():
    dates = sorted({row['date'] for row in everything})
    year = int(dates[-1][:4])
    months = sorted(set.intersection(*({day[5:7] for day in dates if int(day[:4]) == each} for each in (year - 1, year))))
    half = len(dates) // 2
    spans = options.compare or (
        [f'{year - 1}', f'{year}'] if len(months) == 12
        else [f'{each}-{months[0]}..{each}-{months[-1]}' for each in (year - 1, year)] if months
        else [f'{dates[0]}..{dates[half - 1]}', f'{dates[half]}..{dates[-1]}'] if half else [])
    sides, by_day = [], []
    for side, each in zip('AB', spans):
        rows = [row for row in everything if within(row['date'], each) and is_among(row, only)]
        covered = sum(within(day, each) for day in dates)
        start, end = ends(each)
        sides.append({'from': start, 'to': end, 'days': covered, **totals(rows), 'flightsPerDay': len(rows) / covered})
        first = date.fromisoformat(f'{start}-01-01'[:10])
        for day, some in sorted(grouped(rows, lambda row: row['date']).items()):
            if late := [100 * (delay >= 15) for delay in values(some, 'ArrDelay')]:
                by_day.append({'period': side, 'date': day, 'day': (date.fromisoformat(day) - first).days + 1, 'percentLate': mean(late)})
    return {'comparison': sides or None, 'comparisonByDay': by_day or None}


def regression(rows, names):
    """Exact, by sweeping the matrix of sums of products."""
    table = [[1, *(row[name] for name in names), row['ArrDelay']] for row in rows]
    size = len(names) + 2
    swept = [[Fraction(sum(line[i] * line[j] for line in table)) for j in range(size)] for i in range(size)]
    kept = []
    for at in range(size - 1):
        if pivot := swept[at][at]:
            kept.append(at)
            swept = [[-1 / pivot if i == j == at else swept[i][j] / pivot if at in (i, j)
                      else swept[i][j] - swept[i][at] * swept[at][j] / pivot for j in range(size)] for i in range(size)]
        if at == 0:
            spread = swept[-1][-1]
    variance = swept[-1][-1] / (len(rows) - len(kept))
    return {'rows': len(rows), 'rowsLeftOut': len(flights) - len(rows), 'rSquared': float(1 - swept[-1][-1] / spread),
            'terms': [{'name': ['(Intercept)', *names][at], 'estimate': float(swept[at][-1]),
                       'standardError': math.sqrt(-swept[at][at] * variance)} for at in kept],
            'collinear': [name for at, name in enumerate(names, 1) if at not in kept]}


def ages():
    if not values(everything, 'plane'):
        return dict.fromkeys(['ageMatches', 'delayByAge', 'ageModel', 'ageAndYearModel'])
    if options.planes:
        listings = grouped([list(line.values()) for line in lines(options.planes)], lambda cells: cells[0])
        years = {tail: {int(cells[-1]) for cells in each if (cells[-1] or '').isdigit() and int(cells[-1]) >= 1903}
                 for tail, each in listings.items()}
        built = {tail: min(each) if len(each) == 1 else None for tail, each in years.items()}
    else:
        built = {tail: min(values(rows, 'Year')) for tail, rows in grouped(everything, lambda row: row['plane']).items()}
    counts = dict.fromkeys(['noTailNumber', 'notListed', 'noBuildYear', 'builtAfterFlight', 'noYear', 'matched'], 0)
    used = []
    for row in flights:
        tail = row['plane']
        match = ('noTailNumber' if not tail else 'notListed' if tail not in built else 'noBuildYear' if not built[tail]
                 else 'builtAfterFlight' if built[tail] > row['Year'] else 'matched')
        counts[match] += 1
        if match == 'matched' and row['ArrDelay'] is not None:
            used.append({**row, 'age': row['Year'] - built[tail]})
    by_age = [{'age': age, 'arrivals': len(rows), 'meanArrDelay': mean(values(rows, 'ArrDelay'))}
              for age, rows in sorted(grouped(used, lambda row: row['age']).items())]
    varies = len(by_age) > 1
    return {'ageMatches': {'ageFrom': 'plane table' if options.planes else 'first appearance', 'isLowerBound': not options.planes,
                           'flights': len(flights), **counts, 'share': counts['matched'] / len(flights)},
            'delayByAge': by_age if varies else None,
            'ageModel': regression(used, ['age']) if varies else None,
            'ageAndYearModel': regression(used, ['age', 'Year']) if varies else None}


def turnarounds():
    def departs(row):
        return date.fromisoformat(row['date']).toordinal() * 1440 + clock(row['CRSDepTime'])

    flown = [row for row in everything if row['plane'] and not row['Cancelled'] and clock(row['CRSDepTime']) is not None
             and options.carrier in (None, row['UniqueCarrier'])]
    for legs in grouped(flown, lambda row: row['plane']).values():
        legs.sort(key=departs)
        for came, went in zip(legs, legs[1:]):
            if came['Dest'] != went['Origin'] or None in (came['ArrDelay'], went['DepDelay'], clock(came['CRSArrTime'])):
                continue
            landed = departs(came) + (clock(came['CRSArrTime']) - clock(came['CRSDepTime']) + 120) % 1440 - 120
            if 0 <= departs(went) - landed <= 240 and is_among(came, only) and within(went['date'], options.period):
                yield {**came, 'next': went['DepDelay']}


def passed(turns):
    came, went = sum(values(turns, 'ArrDelay')), sum(min(turn['ArrDelay'], max(turn['next'], 0)) for turn in turns)
    return {'lateArrivals': len(turns), 'minutesIn': came, 'minutesPassedOn': went, 'share': went / came if came else None}


def knock_on():
    turns = list(turnarounds())
    late = [turn for turn in turns if turn['ArrDelay'] >= 15]
    fewest = max(10, math.ceil(len(late) / 5000))

    def ranking(key):
        rows = [{'name': name, **passed(some)} for name, some in sorted(grouped(late, key).items()) if len(some) >= fewest]
        rows.sort(key=lambda row: -row['share' if options.rank_by == 'share' else 'minutesPassedOn'])
        return {'rankedBy': options.rank_by, 'fewestLateArrivals': fewest, 'ranking': rows[:50]} if rows else None

    groups = grouped(turns, lambda turn: max([0, *(start for start in (15, 30, 45, 60, 90, 120, 180) if start <= turn['ArrDelay'])]))
    bands = [{'from': start, 'turnarounds': len(some), 'leftLate': sum(turn['next'] >= 15 for turn in some),
              'meanArrDelay': mean(values(some, 'ArrDelay')), 'meanNextDepDelay': mean(values(some, 'next'))}
             for start, some in sorted(groups.items())]
    return {'knockOn': {'turnarounds': len(turns), **passed(late), 'bands': bands} if turns else None,
            'passedOnByAirport': ranking(lambda turn: turn['Dest']), 'passedOnByRoute': ranking(route)}


print(json.dumps({
    'overview': {**totals(flights), 'days': len(days), 'first': days[0], 'last': days[-1]},
    'byHour': best_time(lambda row: None if clock(row['CRSDepTime']) is None else row['CRSDepTime'] // 100 % 24),
    'byWeekday': best_time(lambda row: row['DayOfWeek']),
    'byMonth': best_time(lambda row: row['Month']),
    'traffic': traffic(only),
    'followed': traffic(only or {'origin': 'JFK', 'dest': 'SFO'}),
    'busiestRoutes': commonest(map(route, flights), 'name'),
    'busiestAirports': commonest(values(flights, 'Origin'), 'name'),
    'busiestCarriers': commonest(values(flights, 'UniqueCarrier'), 'name'),
    **causes(), **comparison(), **ages(), **knock_on()}))
