"""Advancement: the DN awards a party's characters experience and levels, and each level earns one raise.

The counts are in a character's `Belongings`, which no edit of its sheet reaches. A raise is a lasting modifier on the
sheet, so it shows in the working of the value that it raises. `levels.py` reads all this, and `awarding.py` changes it.
"""
