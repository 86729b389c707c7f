"""Prints the routes of a FastAPI application. Run it in the project, with the module that holds `app` as its argument."""
import importlib
import os
import sys

from fastapi.routing import APIRoute

sys.path.insert(0, os.getcwd())
for route in importlib.import_module(sys.argv[1]).app.routes:
    if isinstance(route, APIRoute):
        for method in sorted(route.methods):
            print(method, route.path)
