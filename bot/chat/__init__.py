"""What Discord shows: embeds, buttons, the map picture, publishing."""
