"""Called checks: the DN asks several fighters for one check, and each rolls when they like.

A call is part of the fight's state (`state.py`), and making it and answering it are steps (`rolling.py`). So it has the
fight's lock, log and undo, and nobody can roll twice. It is no part of the turn order, and so holds nothing up.
"""
