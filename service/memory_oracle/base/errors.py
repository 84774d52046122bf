"""One error type, whose code decides the HTTP status, the gRPC status and the metric's label."""

from enum import Enum

RETRY_AFTER_SECONDS = 2


class ErrorCode(Enum):
    MALFORMED_BODY = "malformed_body", 422, "INVALID_ARGUMENT"
    INVALID_REQUEST = "invalid_request", 422, "INVALID_ARGUMENT"
    INVALID_SETUP = "invalid_setup", 422, "INVALID_ARGUMENT"
    ILLEGAL_FLIP = "illegal_flip", 422, "INVALID_ARGUMENT"
    GAME_FINISHED = "game_finished", 422, "INVALID_ARGUMENT"
    TOO_MANY_ROWS = "too_many_rows", 422, "INVALID_ARGUMENT"
    TOO_LARGE = "too_large", 413, "RESOURCE_EXHAUSTED"
    UNAUTHORIZED = "unauthorized", 401, "UNAUTHENTICATED"
    NOT_FOUND = "not_found", 404, "NOT_FOUND"
    NEWER_FORMAT = "newer_format", 409, "FAILED_PRECONDITION"
    METHOD_NOT_ALLOWED = "method_not_allowed", 405, "UNIMPLEMENTED"
    TABLE_PENDING = "table_pending", 503, "UNAVAILABLE"
    TABLE_FAILED = "table_failed", 503, "UNAVAILABLE"
    QUEUE_FULL = "queue_full", 503, "UNAVAILABLE"
    STORE_UNAVAILABLE = "store_unavailable", 503, "UNAVAILABLE"
    SHUTTING_DOWN = "shutting_down", 503, "UNAVAILABLE"
    CANCELLED = "cancelled", 503, "UNAVAILABLE"
    INTERNAL = "internal", 500, "INTERNAL"

    def __init__(self, label: str, http_status: int, grpc_status: str) -> None:
        self.label = label
        self.http_status = http_status
        self.grpc_status = grpc_status


class Problem(Exception):
    """A refusal, worded for the client: the field, the cause and the cure."""

    def __init__(self, code: ErrorCode, message: str, field: str | None = None) -> None:
        self.code = code
        self.field = field
        self.detail = f"{field}: {message}" if field else message
        super().__init__(self.detail)

    @property
    def retry_after(self) -> int | None:
        return RETRY_AFTER_SECONDS if self.code.http_status == 503 else None

    @classmethod
    def queue_full(cls, of_what: str) -> "Problem":
        return cls(ErrorCode.QUEUE_FULL, f"too many {of_what} are waiting; try again shortly")


class StartupError(Exception):
    """The process cannot start as configured. The message is one line for the operator."""


class OutputError(Exception):
    """A command's result could not be written in full.

    It is no OSError, since the command-line libraries turn some of those into exit code 1.
    """
