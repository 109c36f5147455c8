"""What the two reference calculations share. They use nothing of Sluice's, so that they can judge it."""
import argparse
import bz2
import subprocess
from collections import defaultdict


def parser():
    """The flags are spelled as those of `sluice report`."""
    flags = argparse.ArgumentParser()
    flags.add_argument('inputs', nargs='+')
    flags.add_argument('--from', dest='start')
    flags.add_argument('--to', dest='end')
    return flags


def in_period(month, scope):
    return scope.start is None or (month is not None and scope.start <= month <= scope.end)


def unpacked(path, *member):
    if path.endswith('.7z'):
        return subprocess.run(['7zz', 'e', '-so', path, *member], check=True, capture_output=True).stdout
    with (bz2.open if path.endswith('.bz2') else open)(path, 'rb') as file:
        return file.read()


def grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def quantile(values, share):
    if not values:
        return None
    values = sorted(values)
    place = (len(values) - 1) * share
    below = int(place)
    above = min(below + 1, len(values) - 1)
    return values[below] + (values[above] - values[below]) * (place - below)


def mean(values):
    return sum(values) / len(values) if values else None


def month_span(months):
    """Every month from the earliest of these to the latest."""
    numbers = [int(month[:4]) * 12 + int(month[5:]) - 1 for month in months]
    if not numbers:
        return []
    return [f'{number // 12:04}-{number % 12 + 1:02}' for number in range(min(numbers), max(numbers) + 1)]
