"""The ids of the components of one feature to a module. `bot.chat.component_ids` has their bases, and the rest."""
