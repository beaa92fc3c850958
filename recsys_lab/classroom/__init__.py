"""A live class: rooms, the projector that asks, and the phones that answer."""
