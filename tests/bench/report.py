"""The report line of bench.h, for benchmarks in Python. End a script with sys.exit(status())."""

_short = []


def report(name, ours, peer, unit, at_least=None, at_most=None):
    """Print two costs in one unit: peer / ours against `at_least`, or ours / peer against `at_most`."""
    faster = at_most is None
    ratio = peer / ours if faster else ours / peer
    line = f"{name:44} ours {ours:9.4g}  peer {peer:9.4g} {unit:10} {ratio:7.2f} x "
    line += "as fast " if faster else "the cost"
    if at_least or at_most:
        met = ratio >= at_least if faster else ratio <= at_most
        line += f"  at least {at_least:g}: " if faster else f"  at most {at_most:g}: "
        line += "met" if met else "SHORT"
        if not met:
            _short.append(name)
    print(line, flush=True)


def status():
    return 1 if _short else 0
