// Watches any board's pins by reading them all in each loop().
//
// A change came after the previous scan began and before this one ended. Its stamp is the middle
// of that time and its doubt is half of it, so whatever holds the loop up only widens the doubt.

#pragma once

#include "events.h"

const uint32_t AWAY_US = 300;  // between two scans: long enough for chatter to have begun unseen
const uint32_t LINGER_US = 500;  // longer than a chattering contact stays at one level
const uint32_t STALL_US = 2000;  // away for longer than this, it lingers as long

uint32_t lastScanBegan;

uint32_t bitOfColumn(uint8_t column) { return 1UL << column; }

uint32_t readPins() {
  uint32_t levels = 0;
  for (uint8_t i = 0; i < PIN_COUNT; i++) {
    if ((watched & pinBit[i]) && digitalRead(PINS[i])) levels |= pinBit[i];
  }
  return levels;
}

void arm(uint32_t pins) { armed = pins; }

// Reads the pins once, and dates what has changed between `since` and now.
Stamp scan(uint32_t since) {
  lastScanBegan = micros();
  const uint32_t moved = (readPins() ^ known) & watched;
  const uint32_t doubt = (micros() - since + 1) / 2;
  const Stamp now = {since + doubt, doubt};
  if (moved) {
    movedAt = now;
    known ^= moved;
    if (moved & armed) push(EDGE, now, moved & armed);
    bounced |= moved & ~armed;
    armed &= ~moved;
  }
  return now;
}

// Queues what has changed since the last call. Returns the time it has got to.
Stamp followPins() {
  const uint32_t since = lastScanBegan, back = micros();
  uint32_t linger = back - since > AWAY_US ? LINGER_US : 0;
  if (back - since > STALL_US) {
    linger = STALL_US;
    // Nobody saw whether the bouncing went on, so the next change may be a new movement.
    if (bounced) push(BOUNCE, movedAt, bounced);
    bounced = 0;
    armed = watched;
  }
  Stamp now = scan(since);
  // One scan can catch a chattering pin at its old level. What shows next began meanwhile too.
  while (lastScanBegan - back < linger) now = scan(since);
  return now;
}

void startWatching() {
  lastScanBegan = micros();
  known = readPins();
}

void idle() {}  // any rest would widen the doubt
