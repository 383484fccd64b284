"""The private panels that a tap opens. They show what the rules offer, and decide nothing themselves.

Each module builds a panel's message. The cogs handle the taps on it, and `bot.chat.component_ids` links the two.
"""
