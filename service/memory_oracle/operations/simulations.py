"""The operations on simulations."""

from memory_oracle.operations.operation import Effort, Operation
from memory_oracle.schemas.simulations import Simulation, SimulationLookup, SimulationRequest

CREATE_SIMULATION: Operation[SimulationRequest, Simulation] = Operation(
    "create_simulation",
    SimulationRequest,
    Simulation,
    lambda request, context: context.simulations.create(request),
    lambda _: Effort.STORE,
)
GET_SIMULATION: Operation[SimulationLookup, Simulation] = Operation(
    "get_simulation",
    SimulationLookup,
    Simulation,
    lambda request, context: context.simulations.get(request.id),
    lambda _: Effort.STORE,
)
