// What is known of the pins, and the queue of what the hub has yet to be told.

#pragma once

#include "this_board.h"

const uint8_t PIN_COUNT = sizeof PINS;
const uint8_t QUEUE_SIZE = 64;  // a power of two
const uint8_t KEPT_FOR_STATES = 2;

enum Kind : uint8_t { STATE, EDGE, BOUNCE };

struct Stamp {
  uint32_t at;
#if SAMPLES
  uint32_t doubt;  // how far the truth may lie from it, either way
#endif
};

struct Event {
  uint8_t kind;
  bool afterLoss;
  Stamp stamp;
  uint32_t pins;
  uint32_t levels;
};

uint32_t pinBit[PIN_COUNT];  // each column's bit in a set of pins
uint32_t watched;
uint32_t armed;  // the pins at rest, whose next edge gets a line of its own
uint32_t bounced;  // the disarmed pins that have moved since the last tick
uint32_t known;  // the levels as last seen
Stamp movedAt;

Event events[QUEUE_SIZE];
uint8_t pushed, popped;
bool overflowed;
bool slotOpen;  // it is time for the next line to leave

void push(uint8_t kind, Stamp stamp, uint32_t pins) {
  const uint8_t waiting = pushed - popped;
  if (waiting >= (kind == STATE ? QUEUE_SIZE : QUEUE_SIZE - KEPT_FOR_STATES)) {
    overflowed = true;
    return;
  }
  events[pushed++ % QUEUE_SIZE] = {kind, overflowed, stamp, pins, known};
  overflowed = false;
}
