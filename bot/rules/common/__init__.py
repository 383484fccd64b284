"""The rules that every system shares: who is in the fight, harm, movement, plans, and the DN's overrides.

A function here that takes a context and a command is the rule for that command. `dispatch.py` lists them.
"""
