// Watches an AVR's pins by their pin-change interrupts.

#pragma once

#include <avr/sleep.h>
#include <util/atomic.h>

#include "events.h"

const uint8_t STAMPS_SIZE = 32;  // a power of two, with room for a stamp from every pin

// Shared with the pin-change interrupt, as are the mask registers.
extern volatile unsigned long timer0_overflow_count;  // the core's count behind micros()
volatile struct {
  uint8_t pins[3];
  uint8_t timer, overflows;
} stamps[STAMPS_SIZE];
volatile uint8_t stamped;
volatile uint8_t resting[3];  // the armed pins' levels

#define INLINE static inline __attribute__((always_inline))

INLINE uint32_t pinSet(uint8_t group0, uint8_t group1, uint8_t group2) {
  return group0 | (uint32_t)group1 << 8 | (uint32_t)group2 << 16;
}

// A pin is disarmed by its first edge. Otherwise a dozen bouncing contacts would delay each
// other's stamps, fill the queue and starve the timer interrupt behind micros().
INLINE uint8_t disarmChanged(volatile uint8_t &mask, uint8_t levels, uint8_t before) {
  const uint8_t enabled = mask, changed = (levels ^ before) & enabled;
  mask = enabled ^ changed;
  return changed;
}

// The next edge waits while this runs, so it takes only the low bits of micros(), without a call.
INLINE void stampEdges() {
  const uint8_t group0 = disarmChanged(PCMSK0, PINB, resting[0]);
  const uint8_t group1 = disarmChanged(MASK_1, PINS_1, resting[1]);
  const uint8_t group2 = disarmChanged(MASK_2, PINS_2, resting[2]);
  if (!group0 && !group1 && !group2) return;
  const uint8_t timer = TCNT0;
  uint8_t overflows = *reinterpret_cast<volatile uint8_t *>(&timer0_overflow_count);
  if ((TIFR0 & _BV(TOV0)) && timer < 255) overflows++;
  auto &stamp = stamps[stamped++ % STAMPS_SIZE];
  stamp.pins[0] = group0;
  stamp.pins[1] = group1;
  stamp.pins[2] = group2;
  stamp.timer = timer;
  stamp.overflows = overflows;
}

ISR(PCINT0_vect) { stampEdges(); }
#if PIN_GROUPS & 0x02
ISR(PCINT1_vect, ISR_ALIASOF(PCINT0_vect));
#endif
#if PIN_GROUPS & 0x04
ISR(PCINT2_vect, ISR_ALIASOF(PCINT0_vect));
#endif

void arm(uint32_t pins) {
  const uint32_t fresh = pins & ~armed;
  armed = pins;
  for (uint8_t group = 0; group < 3; group++) resting[group] = known >> 8 * group;
  // A pin that the interrupt has just disarmed stays so until its stamp is collected.
  ATOMIC_BLOCK(ATOMIC_FORCEON) {
    PCMSK0 = (PCMSK0 | fresh) & pins;
    MASK_1 = (MASK_1 | fresh >> 8) & pins >> 8;
    MASK_2 = (MASK_2 | fresh >> 16) & pins >> 16;
    stampEdges();  // one that came just before the arming raised no interrupt
  }
}

// Queues the interrupt's stamps and polls the disarmed pins. Returns the time it has got to.
Stamp followPins() {
  static uint8_t collected;
  uint32_t now;
  uint8_t stampedByNow;
  ATOMIC_BLOCK(ATOMIC_FORCEON) {
    now = micros();
    stampedByNow = stamped;
  }
  const uint32_t levels = pinSet(PINB, PINS_1, PINS_2);
  while (collected != stampedByNow) {
    const auto &stamp = stamps[collected++ % STAMPS_SIZE];
    const uint32_t pins = pinSet(stamp.pins[0], stamp.pins[1], stamp.pins[2]);
    const uint16_t age = now / 4 - word(stamp.overflows, stamp.timer);
    movedAt = {now - 4UL * age};
    known ^= pins;
    armed &= ~pins;
    push(EDGE, movedAt, pins);
  }
  if (const uint32_t moved = (levels ^ known) & watched & ~armed) {
    movedAt = {now};
    known ^= moved;
    bounced |= moved;
  }
  return {now};
}

uint32_t bitOfColumn(uint8_t column) {
  const uint8_t pin = PINS[column];
  return 1UL << (8 * digitalPinToPCICRbit(pin) + digitalPinToPCMSKbit(pin));
}

void startWatching() {
  known = pinSet(PINB, PINS_1, PINS_2);
  PCICR = PIN_GROUPS;
}

// Sleeps until the next interrupt, unless a pin must be polled or the hub is talking.
void idle() {
#ifndef USBCON  // there, a ping would not wake it
  if (armed != watched || Serial.available()) return;
  set_sleep_mode(SLEEP_MODE_IDLE);
  sleep_mode();
#endif
}
