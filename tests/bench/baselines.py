"""What the servers are measured against. Arguments: rest or grpc, a port, and the answer."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import uvicorn
from fastapi import FastAPI

from memory_oracle.v1 import oracle_pb2, oracle_pb2_grpc


def plain_fastapi(port, answer):
    app = FastAPI()

    @app.get("/v1/move")
    async def move(n: int, k: int, M: int | None = None):
        return answer

    uvicorn.run(app, port=port, access_log=False, server_header=False, proxy_headers=False)


def empty_grpc(port, _):
    class Empty(oracle_pb2_grpc.OracleServiceServicer):
        def GetMove(self, request, context):
            return oracle_pb2.GetMoveResponse()

    server = grpc.server(ThreadPoolExecutor(10))
    oracle_pb2_grpc.add_OracleServiceServicer_to_server(Empty(), server)
    server.add_insecure_port(f"127.0.0.1:{port}")
    server.start()
    print("running", flush=True)
    server.wait_for_termination()


if __name__ == "__main__":
    {"rest": plain_fastapi, "grpc": empty_grpc}[sys.argv[1]](
        int(sys.argv[2]), json.loads(sys.argv[3])
    )
