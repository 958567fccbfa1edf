"""Ways from co-occurrence counts to word vectors."""

from semsim import Component, hookimpl


@hookimpl
def semsim_count_models() -> list[Component]:
    return [
        Component("hal", f"{__name__}.hal:Hal"),
        Component("lsa", f"{__name__}.lsa:Lsa"),
        Component("ppmi-svd", f"{__name__}.ppmi:PpmiSvd"),
        Component("glove", f"{__name__}.glove:Glove"),
    ]
