"""A game, an event, a snapshot, a par, a rating and a simulation, through a generated client."""

import sys

import openapi_client as api

oracle = api.DefaultApi(api.ApiClient(api.Configuration(host=sys.argv[1])))
board, flips = ["fox", "owl", "bee", "owl", "fox", "bee"], []
while True:
    advice = oracle.advise(api.AdviseRequest(board=board, flips=flips, M=7))
    flips.append(api.FlipOrPosition(advice.position))
    game = oracle.play(api.PlayRequest(board=board, flips=flips, bots=[api.Bot(player=1, level=4)]))
    flips += [api.FlipOrPosition(flip.position) for flip in game.played]
    if game.finished:
        break

peek = [api.Flip(event="show", position=4, card="fox", player=0), api.Flip(position=0, card="fox")]
state = oracle.validate(
    api.ValidateRequest(size=6, flips=list(map(api.FlipOrPosition, peek)))
).state
second = [api.FlipOrPosition(api.Flip(position=4, card="fox"))]
resumed = {"size": 6, "start": api.Snapshot.from_dict(state.to_dict()), "flips": second}
taken = oracle.validate(api.ValidateRequest(**resumed)).state.taken

par = oracle.par(api.ParRequest(size=16)).mean
recalled = oracle.rate(api.RateRequest(games=[api.RatedGame(**resumed)])).recalled
players = [api.PlayerInput(), api.PlayerInput(M=2)]
simulation = oracle.create_simulation(api.SimulationRequestInput(n=3, games=10, players=players))
games = oracle.get_simulation(simulation.id).request.games
pairs = sum(game.state.scores)
print(f"pairs {pairs}, taken {len(taken)}, par {par:.2f}, recalled {recalled}, games {games}")
