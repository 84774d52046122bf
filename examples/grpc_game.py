"""Two bots play the standard deck over gRPC: python examples/grpc_game.py [ADDRESS]"""

import random
import sys
import time

import grpc

from memory_oracle.v1.oracle_pb2 import AdviseRequest, AdviseResponse, Flip, ValidateRequest
from memory_oracle.v1.oracle_pb2_grpc import OracleServiceStub

MEMORY = [5, 7]  # Each bot's strength.

address = sys.argv[1] if len(sys.argv) > 1 else "localhost:50051"
oracle = OracleServiceStub(grpc.insecure_channel(address))


def advise(request: AdviseRequest) -> AdviseResponse:
    while True:
        try:
            return oracle.Advise(request)
        except grpc.RpcError as error:
            # The first question about a deck may have to wait for its table.
            if not (error.details() or "").startswith("table_pending"):
                raise
            print(error.details(), file=sys.stderr)
            time.sleep(2)


board = [rank + suit for rank in "A23456789TJQK" for suit in "SHDC"]
random.shuffle(board)
flips: list[Flip] = []

while True:
    verdict = oracle.Validate(ValidateRequest(match="rank", board=board, flips=flips))
    if verdict.finished:
        break
    m = MEMORY[verdict.state.player]
    advice = advise(AdviseRequest(match="rank", board=board, flips=flips, m=m))
    print(f"Bot {advice.player} turns {board[advice.position]} ({advice.reason})")
    flips.append(Flip(position=advice.position))

print(f"Scores: {list(verdict.state.scores)}, winners: {list(verdict.winners)}")
