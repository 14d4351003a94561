"""A page as its reader sees it."""

import html
import json
import re

from django.urls import reverse


def at(name, *args, **query):
    return reverse(name, args=args, query=query)


def text_of(response):
    return words_of(response.text)


def words_of(markup):
    markup = re.sub(r"(?s)<(script|template)\b.*?</\1>", "", markup)
    markup = re.sub(r"</?(span|b|code|a)\b[^>]*>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def positions_of(response):
    drawn = re.search(r'<div id="positions" hidden>(.*?)</div>', response.text)[1]
    return json.loads(html.unescape(drawn))


def frames_of(markup):
    return json.loads(html.unescape(re.search(r'data-frames="(.*?)"', markup)[1]))


def keeps_refreshing(response):
    return 'hx-trigger="every' in response.text
