"""Structured logs on standard error: text on a terminal, JSON lines elsewhere."""

import logging
import sys
from contextlib import suppress

import structlog
from structlog.typing import Processor

from memory_oracle.base.errors import OutputError
from memory_oracle.base.settings import Settings

# Until `configure_logging`, structlog would write to standard output, which is for answers.
structlog.configure(logger_factory=structlog.stdlib.LoggerFactory())
log = structlog.stdlib.get_logger("memory_oracle")


def announce(*lines: str) -> None:
    """A server says where it listens. It serves even if nobody can read that."""
    with suppress(OutputError):
        print(*lines, sep="\n", flush=True)


def configure_logging(settings: Settings, *, for_people: bool = False) -> None:
    text = settings.log_format == "text" or (
        settings.log_format == "auto" and (for_people or sys.stderr.isatty())
    )
    shared: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        # Plain tracebacks: the pretty ones print local variables, which may hold secrets.
        structlog.processors.format_exc_info,
    ]
    renderer: Processor = (
        structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
        )
        if text
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=shared)
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("memory_oracle").setLevel(settings.log_level.upper())
