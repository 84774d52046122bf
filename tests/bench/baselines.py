"""What the servers are measured against. Arguments: its name, a port, and the answer."""

import json
import sys

import grpc
import uvicorn
import uvloop
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from memory_oracle.schemas.moves import MoveAnswer
from memory_oracle.v1 import oracle_pb2, oracle_pb2_grpc


def _serve(app, port):
    options = {"access_log": False, "server_header": False, "proxy_headers": False}
    uvicorn.run(app, port=port, lifespan="off", http="httptools", **options)


def typed_fastapi(port, answer):
    """A typed answer is FastAPI's fast way: a plain dict takes 1.4 times as long."""
    app = FastAPI(telemetry={"tracing": False, "metrics": False, "logs": False})
    typed = MoveAnswer(**answer, m=answer["M"])

    app.add_middleware(CORSMiddleware, allow_origins=["*"], expose_headers=["ETag", "Retry-After"])

    @app.get("/v1/move")
    async def move(n: int, k: int, M: int | None = None) -> MoveAnswer:
        return typed

    _serve(app, port)


def empty_grpc(port, _):
    class Empty(oracle_pb2_grpc.OracleServiceServicer):
        async def GetMove(self, request, context):
            return oracle_pb2.GetMoveResponse()

    async def serve():
        server = grpc.aio.server()
        oracle_pb2_grpc.add_OracleServiceServicer_to_server(Empty(), server)
        server.add_insecure_port(f"127.0.0.1:{port}")
        await server.start()
        print("running", flush=True)
        await server.wait_for_termination()

    uvloop.run(serve())


if __name__ == "__main__":
    {"rest": typed_fastapi, "grpc": empty_grpc}[sys.argv[1]](
        int(sys.argv[2]), json.loads(sys.argv[3])
    )
