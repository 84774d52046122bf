"""You against a level 4 bot on 52 cards, over gRPC: python examples/grpc_game.py [ADDRESS]"""

import random
import sys

import grpc

from memory_oracle.v1.oracle_pb2 import AdviseRequest, Bot, Flip, PlayRequest
from memory_oracle.v1.oracle_pb2_grpc import OracleServiceStub

address = sys.argv[1] if len(sys.argv) > 1 else "localhost:50051"
oracle = OracleServiceStub(grpc.insecure_channel(address))

board = [rank + suit for rank in "A23456789TJQK" for suit in "SHDC"]
random.shuffle(board)
flips: list[Flip] = []
bots = [Bot(player=1, level=4)]


def your_card() -> int:
    """A real game waits for a tap. Here a level 6 hint stands in for you."""
    return oracle.Advise(AdviseRequest(match="rank", board=board, flips=flips, level=6)).position


while True:
    flips.append(Flip(position=your_card()))
    game = oracle.Play(PlayRequest(match="rank", board=board, flips=flips, bots=bots))
    for flip in game.played:
        print(f"The bot turns {flip.card} ({flip.reason})")
        flips.append(Flip(position=flip.position))
    if game.finished:
        break

print(f"Scores: {list(game.state.scores)}, winners: {list(game.winners)}")
