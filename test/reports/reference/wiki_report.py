"""Prints the report that src/contract/wiki.ts defines, for the parts of one export, in the plainest way."""
import json
from collections import Counter
from types import SimpleNamespace
from xml.etree import ElementTree

from common import grouped, in_period, month_span, parser, quantile, unpacked


def namespace_of(page, names):
    if page.findtext('{*}ns') is not None:
        return int(page.findtext('{*}ns'))
    # An old export says it only in the title.
    title = page.findtext('{*}title')
    return next((number for number, name in names.items() if name and title.startswith(f'{name}:')), 0)


def read_wiki(paths):
    names, revisions = {}, []
    for path in paths:
        root = ElementTree.fromstring(unpacked(path))
        names.update({int(space.get('key')): space.text or '' for space in root.iterfind('.//{*}namespace')})
        for page in root.iterfind('{*}page'):
            fields = {
                'page': int(page.findtext('{*}id')),
                'title': page.findtext('{*}title'),
                'namespace': namespace_of(page, names),
                'redirect': page.find('{*}redirect') is not None,
            }
            revisions += [revision(element, fields) for element in page.iterfind('{*}revision')]
    if not any(each.bytes for each in revisions):
        for each in revisions:
            each.bytes = each.stated_bytes
    return names, revisions


def revision(element, page):
    name = element.findtext('{*}contributor/{*}username')
    text = element.find('{*}text')
    return SimpleNamespace(
        **page,
        id=int(element.findtext('{*}id')),
        time=element.findtext('{*}timestamp'),
        month=element.findtext('{*}timestamp')[:7],
        minor=element.find('{*}minor') is not None,
        name=name or None,
        anonymous=not name and bool(element.findtext('{*}contributor/{*}ip')),
        bytes=len((text.text or '').encode()),
        stated_bytes=int(text.get('bytes', 0)),
    )


def count_pages(revisions):
    return len({each.page for each in revisions})


def totals(revisions):
    return {
        'pages': count_pages(revisions),
        'revisions': len(revisions),
        'redirects': count_pages(each for each in revisions if each.redirect),
    }


def page_of(revisions):
    latest = max(revisions, key=lambda each: (each.time, each.id))
    return {'id': latest.page, 'title': latest.title, 'bytes': latest.bytes, 'revisions': len(revisions)}


def size_bins(sizes):
    bins, low, high = [], 0, 1
    while sizes and low <= max(sizes):
        bins.append({'fromBytes': low, 'toBytes': high, 'pages': sum(low <= size < high for size in sizes)})
        low, high = high, 2 * high
    return bins


def most(entries, measure, tie):
    return sorted(entries, key=lambda entry: (-entry[measure], entry[tie]))


def report(names, revisions, scope):
    in_namespace = [each for each in revisions if scope.namespace in (None, each.namespace)]
    kept = [each for each in in_namespace if in_period(each.month, scope)]
    by_month = grouped(in_namespace, lambda each: each.month)
    pages = [page_of(group) for group in grouped(kept, lambda each: each.page).values()]
    sizes = [page['bytes'] for page in pages]
    namespaces = [
        {'namespace': number, 'name': names.get(number, ''), **totals(group)}
        for number, group in grouped(kept, lambda each: each.namespace).items()
    ]
    contributors = [
        {'name': name, 'revisions': len(group), 'pages': count_pages(group)}
        for name, group in grouped(kept, lambda each: each.name).items()
        if name is not None
    ]
    return {
        **totals(kept),
        'minorRevisions': sum(each.minor for each in kept),
        'anonymousRevisions': sum(each.anonymous for each in kept),
        'contributors': len(contributors),
        'textBytes': sum(each.bytes for each in kept),
        'repeatedRevisions': sum(copies - 1 for copies in Counter(each.id for each in kept).values()),
        'revisionsByYear': Counter(each.month[:4] for each in kept),
        'months': [
            {
                'month': month,
                'revisions': len(by_month[month]),
                'minor': sum(each.minor for each in by_month[month]),
                'anonymous': sum(each.anonymous for each in by_month[month]),
            }
            for month in month_span({each.month for each in revisions})
        ],
        'namespaces': most(namespaces, 'revisions', 'namespace'),
        'topContributors': most(contributors, 'revisions', 'name')[:100],
        'pageSizes': size_bins(sizes),
        'medianPageBytes': quantile(sizes, 0.5),
        'largestPages': most(pages, 'bytes', 'id')[:100],
        'mostEditedPages': most(pages, 'revisions', 'id')[:100],
    }


def main():
    flags = parser()
    flags.add_argument('--namespace', type=int)
    scope = flags.parse_args()
    print(json.dumps(report(*read_wiki(scope.inputs), scope)))


if __name__ == '__main__':
    main()
