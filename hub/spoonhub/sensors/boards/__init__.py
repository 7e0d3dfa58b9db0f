"""Pads and buttons on USB boards, such as Arduinos, that run the sketch."""
