"""Prints the URL patterns that Django serves. Run it in the project, with DJANGO_SETTINGS_MODULE set.

The admin site is left out, since Django makes its patterns and the repository does not hold them.
"""
import os
import sys

import django
from django.urls import URLResolver, get_resolver


def walk(patterns, prefix):
    for pattern in patterns:
        path = prefix + str(pattern.pattern).strip("^$")
        if not isinstance(pattern, URLResolver):
            print("ANY", path)
        elif pattern.app_name != "admin":
            walk(pattern.url_patterns, path)


sys.path.insert(0, os.getcwd())
django.setup()
walk(get_resolver().url_patterns, "/")
