"""Reads a Stack Exchange site's posts and users from the XML."""
import os
import re
from datetime import datetime, timezone
from types import SimpleNamespace
from xml.etree import ElementTree

from common import unpacked


def rows(path, table):
    """Of a site's folder, its archive, or its `NAME-Posts.7z`. None if the table is not there."""
    if os.path.isdir(path):
        path = os.path.join(path, f'{table}.xml')
    elif path.endswith('-Posts.7z'):
        path = path.removesuffix('Posts.7z') + f'{table}.7z'
    xml = os.path.exists(path) and unpacked(path, f'{table}.xml')
    return [row.attrib for row in ElementTree.fromstring(xml)] if xml else None


def instant(text):
    try:
        return datetime.fromisoformat(text or '').replace(tzinfo=timezone.utc)
    except ValueError:
        return None


def month_of(date):
    return date and date.strftime('%Y-%m')


def number(row, name, absent=None):
    return int(row[name]) if row.get(name) else absent


def post(position, row):
    date = instant(row.get('CreationDate'))
    return SimpleNamespace(
        row=position,
        id=number(row, 'Id'),
        type=number(row, 'PostTypeId'),
        parent=number(row, 'ParentId'),
        accepted_id=number(row, 'AcceptedAnswerId'),
        owner=number(row, 'OwnerUserId'),
        date=date,
        month=month_of(date),
        active=instant(row.get('LastActivityDate')),
        title=row.get('Title'),
        tags=set(re.findall(r'[^<>|]+', row.get('Tags', ''))),
        score=number(row, 'Score', 0),
        views=number(row, 'ViewCount', 0),
        comments=number(row, 'CommentCount', 0),
        favourites=number(row, 'FavoriteCount', 0),
    )


def user(row):
    return SimpleNamespace(
        id=number(row, 'Id'),
        name=row.get('DisplayName'),
        month=month_of(instant(row.get('CreationDate'))),
        reputation=number(row, 'Reputation', 0),
        upvotes=number(row, 'UpVotes', 0),
        downvotes=number(row, 'DownVotes', 0),
    )


def read_site(path):
    users = rows(path, 'Users')
    posts = [post(position, row) for position, row in enumerate(rows(path, 'Posts'))]
    return posts, None if users is None else [user(row) for row in users]
