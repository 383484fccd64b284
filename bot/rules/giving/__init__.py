"""Giving, taking, using up and putting on items. `bot/rules/items.py` reads and counts them.

`handing.py` moves things between fighters and the stash, `using.py` uses them up, and `gear.py` moves them on and off
a sheet. `lookalikes.py` notices a thing that sounds as if it had rules, and has none.
"""
