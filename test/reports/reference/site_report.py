"""Prints the report that src/contract/stack-exchange.ts defines, for one site, in the plainest way."""
import json
from collections import Counter
from zoneinfo import ZoneInfo

from common import grouped, in_period, mean, month_span, parser, quantile
from site_dump import read_site

HOUR = 3600
DAY = 24 * HOUR
WAIT_STEPS = [round(HOUR * 24 ** ((step - 9) / 6)) for step in range(31)]


class Site:
    """The posts and users that a scope keeps, with each question's answers and waits."""

    def __init__(self, posts, users, scope):
        self.scope, self.users = scope, users
        dated = [post for post in posts if post.date]
        self.undated = len(posts) - len(dated)
        self.dump_date = max((date for post in posts for date in (post.date, post.active) if date), default=None)
        self.span = month_span({post.month for post in dated if post.type in (1, 2)})

        questions = {post.id: post for post in dated if post.type == 1}
        self.has_favourites = any(post.favourites > 0 for post in posts)
        answers = [post for post in dated if post.type == 2]
        for answer in answers:
            question = questions.get(answer.parent)
            answer.title, answer.tags = (question.title, question.tags) if question else (None, set())
            answer.own = bool(question) and answer.owner is not None and answer.owner == question.owner
        if scope.without_own_answers:
            answers = [answer for answer in answers if not answer.own]
        answers_to = grouped(answers, lambda answer: answer.parent)
        for question in questions.values():
            self.follow(question, answers_to[question.id])

        self.tagged = [post for post in [*questions.values(), *answers] if post.tags >= set(scope.tag)]
        self.kept = [post for post in self.tagged if in_period(post.month, scope)]
        self.questions = [post for post in self.kept if post.type == 1]
        self.answers = [post for post in self.kept if post.type == 2]
        self.owners = {post.owner for post in self.kept} - {None}
        uses = Counter(tag for question in self.questions for tag in question.tags)
        self.tag_uses = sorted(uses.items(), key=lambda use: (-use[1], use[0]))

    def follow(self, question, answers):
        delays = {answer.id: (answer.date - question.date).total_seconds() for answer in answers}
        later = {id: delay for id, delay in delays.items() if delay > 0}
        question.answers = len(answers)
        question.not_after = len(answers) - len(later)
        question.wait = min(later.values(), default=None)
        question.without_wait = bool(answers) and not later
        question.accepted = question.accepted_id in delays
        question.accepted_wait = later.get(question.accepted_id)
        question.age = (self.dump_date - question.date).total_seconds()

    def with_tag(self, tag):
        return [question for question in self.questions if tag in question.tags]


def overview(site):
    questions = site.questions
    by_owner = grouped((post for post in site.tagged if post.owner is not None), lambda post: post.owner)
    new_authors = Counter(min(post.month for post in posts) for posts in by_owner.values())
    users = [user for user in site.users or [] if not site.scope.tag or user.id in by_owner]
    new_users = Counter(user.month for user in users)
    posted = Counter((post.type, post.month) for post in site.tagged)
    return {
        'dumpDate': site.dump_date and site.dump_date.isoformat(timespec='milliseconds').replace('+00:00', 'Z'),
        'undatedPosts': site.undated,
        'questions': len(questions),
        'answers': len(site.answers),
        'users': None if site.users is None else sum(in_period(user.month, site.scope) for user in users),
        'authors': len(site.owners),
        'answered': sum(question.answers > 0 for question in questions),
        'unanswered': sum(question.answers == 0 for question in questions),
        'accepted': sum(question.accepted for question in questions),
        'favourited': sum(question.favourites > 0 for question in questions) if site.has_favourites else None,
        'meanAnswers': mean([question.answers for question in questions]),
        'meanComments': mean([question.comments for question in questions]),
        'meanViews': mean([question.views for question in questions]),
        'months': [
            {
                'month': month,
                'questions': posted[1, month],
                'answers': posted[2, month],
                'newAuthors': new_authors[month],
                'newUsers': None if site.users is None else new_users[month],
            }
            for month in site.span
        ],
    }


def waits_of(questions):
    return [question.wait for question in questions if question.wait is not None]


def summary(waits):
    return {
        'count': len(waits),
        'meanSeconds': mean(waits),
        'medianSeconds': quantile(waits, 0.5),
        'p90Seconds': quantile(waits, 0.9),
        'p99Seconds': quantile(waits, 0.99),
        'withinHour': sum(wait <= HOUR for wait in waits),
        'withinDay': sum(wait <= DAY for wait in waits),
    }


def histogram(waits):
    return [
        {
            'aboveSeconds': low,
            'upToSeconds': high,
            'count': sum(wait > low and (high is None or wait <= high) for wait in waits),
        }
        for low, high in zip([0, *WAIT_STEPS], [*WAIT_STEPS, None])
    ]


def share(questions, seconds):
    eligible = [question for question in questions if question.age >= seconds]
    answered = sum(question.without_wait for question in eligible)
    answered += sum(wait <= seconds for wait in waits_of(eligible))
    return {'eligible': len(eligible), 'answered': answered, 'share': answered / len(eligible) if eligible else None}


def promptness(questions):
    return {'questions': len(questions), 'medianSeconds': quantile(waits_of(questions), 0.5), **share(questions, DAY)}


def latency(site):
    questions = site.questions
    first = waits_of(questions)
    accepted = [question.accepted_wait for question in questions if question.accepted_wait is not None]
    by_month = grouped(questions, lambda question: question.month)
    times = sorted({*WAIT_STEPS, site.scope.within} - {None})
    return {
        'firstAnswer': {
            **summary(first),
            'answersNotAfterQuestion': sum(question.not_after for question in questions),
            'questionsWithoutWait': sum(question.without_wait for question in questions),
        },
        'acceptedAnswer': summary(accepted),
        'waitHistogram': histogram(first),
        'acceptedHistogram': histogram(accepted),
        'answeredWithin': [{'seconds': seconds, **share(questions, seconds)} for seconds in times],
        'latencyByMonth': [{'month': month, **promptness(by_month[month])} for month in sorted(by_month)],
        'latencyByTag': [{'tag': tag, **promptness(site.with_tag(tag))} for tag, _ in site.tag_uses[:20]],
    }


def timing(site):
    zone = ZoneInfo(site.scope.time_zone)

    def by_hour(posts):
        groups = grouped(posts, lambda post: post.date.astimezone(zone).hour)
        return [groups[hour] for hour in range(24)]

    def by_weekday(posts):
        groups = grouped(posts, lambda post: post.date.astimezone(zone).weekday())
        return [groups[weekday] for weekday in range(7)]

    def is_filled(cells):
        return 2 * sum(len(cell) >= 20 for cell in cells) >= len(cells)

    hours, weekdays = by_hour(site.questions), by_weekday(site.questions)
    grid = [by_hour(day) for day in weekdays]
    return {
        'questionsByHour': [len(cell) for cell in hours],
        'answersByHour': [len(cell) for cell in by_hour(site.answers)],
        'questionsByWeekday': [len(cell) for cell in weekdays],
        'answersByWeekday': [len(cell) for cell in by_weekday(site.answers)],
        'promptnessByWeekdayAndHour': [[promptness(cell) for cell in day] for day in grid],
        'promptnessByHour': [promptness(cell) for cell in hours],
        'promptnessByWeekday': [promptness(cell) for cell in weekdays],
        'grain': 'weekday-and-hour' if is_filled(sum(grid, [])) else 'hour' if is_filled(hours) else 'weekday',
    }


def tags(site):
    def trend(tag):
        uses = Counter(question.month for question in site.with_tag(tag))
        return {'tag': tag, 'months': [{'month': month, 'questions': uses[month]} for month in sorted(uses)]}

    return {
        'distinctTags': len(site.tag_uses),
        'topTags': [{'tag': tag, 'questions': count} for tag, count in site.tag_uses[:200]],
        'tagTrends': [trend(tag) for tag in site.scope.trend_tag or [tag for tag, _ in site.tag_uses[:5]]],
    }


def highest(entries):
    return sorted(entries, key=lambda entry: (-entry['value'], entry['id']))[:100]


def rankings(site):
    def of_posts(posts, field):
        entries = [dict(id=post.id, row=post.row, title=post.title, value=getattr(post, field)) for post in posts]
        lowest = sorted(entries, key=lambda entry: (entry['value'], entry['id']))[:10]
        return {'top': highest(entries), 'bottom': lowest}

    def of_users(field):
        if site.users is None:
            return None
        narrowed = site.scope.start or site.scope.tag
        users = [user for user in site.users if user.id != -1 and (not narrowed or user.id in site.owners)]
        return highest({'id': user.id, 'name': user.name, 'value': getattr(user, field)} for user in users)

    return {
        'questionsByScore': of_posts(site.questions, 'score'),
        'questionsByFavourites': of_posts(site.questions, 'favourites') if site.has_favourites else None,
        'questionsByViews': of_posts(site.questions, 'views'),
        'answersByScore': of_posts(site.answers, 'score'),
        'usersByReputation': of_users('reputation'),
        'usersByUpvotes': of_users('upvotes'),
        'usersByDownvotes': of_users('downvotes'),
    }


def main():
    flags = parser()
    flags.add_argument('--tag', action='append', default=[])
    flags.add_argument('--trend-tag', action='append')
    flags.add_argument('--without-own-answers', action='store_true')
    flags.add_argument('--time-zone', default='UTC')
    flags.add_argument('--within', type=float)
    scope = flags.parse_args()
    [path] = scope.inputs
    site = Site(*read_site(path), scope)
    print(json.dumps({**overview(site), **latency(site), **timing(site), **tags(site), **rankings(site)}))


if __name__ == '__main__':
    main()
