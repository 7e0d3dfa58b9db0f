// Which pins are watched, and the tick that ends their bouncing and paces the lines.

#pragma once

#include "events.h"
#if SAMPLES
#include "watch_sampling.h"
#else
#include "watch_interrupts.h"
#endif

const uint16_t TICK_US = 8000;  // two of these must stay below the hub's 20 ms burst
const uint8_t SLOTS_BETWEEN_STATES = 16;

void tick(Stamp now) {
  if (bounced) push(BOUNCE, movedAt, bounced);
  if (armed != (watched & ~bounced)) arm(watched & ~bounced);
  bounced = 0;

  // One line leaves in each slot, lift or no lift, so the TX light keeps its rhythm.
  static uint8_t ticks, slotsSinceState;
  if (++ticks % 2) return;
  slotOpen = true;
  if (pushed == popped || ++slotsSinceState >= SLOTS_BETWEEN_STATES) {
    slotsSinceState = 0;
    push(STATE, now, watched);
  }
}

void watch(uint32_t pins) {
  for (uint8_t i = 0; i < PIN_COUNT; i++) {
    const bool dark = PINS[i] == LIGHT_PIN && !(pins & pinBit[i]);  // a pull-up lights it
    pinMode(PINS[i], dark ? INPUT : INPUT_PULLUP);
  }
  watched = pins;
  arm(armed & pins);
}

void startPins() {
  uint32_t pins = 0;
  for (uint8_t i = 0; i < PIN_COUNT; i++) {
    pinBit[i] = bitOfColumn(i);
    if (PINS[i] != LIGHT_PIN) pins |= pinBit[i];
  }
  watch(pins);
  startWatching();
}
