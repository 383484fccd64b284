"""A party: characters, companions and a stash that outlive fights.

A party's whole life is one chain of states. Between fights its state is a fight with no foes, map or turn order, in
which its members use the same commands as in any other. To start a fight is a step that seats them in a new state, and
to end it is a step that leads back. `fights` makes those two steps, `membership` says who belongs, and `sheets` holds
what a member keeps from one state to the next.
"""
