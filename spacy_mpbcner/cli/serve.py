"""`mpbcner serve`."""

import sys
from argparse import ArgumentParser, Namespace

from ..core.messages import Message, say
from ..web import require_extra
from . import options

SUMMARY = Message("help:serve")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_pipeline(parser)
    options.add_rule_flags(parser)
    options.add_listening(parser, port=9090)


def run(arguments: Namespace) -> None:
    require_extra()
    from ..web.hosting import listen

    with listen(arguments.host, arguments.port) as site:
        nlp = options.open_with_rules(arguments)
        from ..web.service.app import serve

        print(say("cli:serving", url=site.url), file=sys.stderr)
        if site.is_token_new:
            print(say("cli:token", token=site.token), file=sys.stderr)
        serve(nlp, site)
