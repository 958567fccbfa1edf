"""What executes a plan."""

from semsim import Component, hookimpl


@hookimpl
def semsim_trainers() -> list[Component]:
    return [
        Component("sgd", f"{__name__}.sgd.trainer:Sgd"),
        Component("parallel", f"{__name__}.parallel.trainer:Parallel"),
    ]


@hookimpl
def semsim_composers() -> list[Component]:
    return [
        Component("pieces", "semsim.embeddings.subwords:PieceSum"),
    ]
