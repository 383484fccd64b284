"""The private panels that a tap opens. They show what the prompt offers, and decide nothing themselves."""
