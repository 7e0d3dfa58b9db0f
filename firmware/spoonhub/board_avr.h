// The Uno R3, classic Nano, Mega 2560 and Leonardo.

#pragma once

#include <avr/wdt.h>

// A set of pins is a uint32_t with one byte for each pin-change group. Group 0 is port B.
#if defined(__AVR_ATmega328P__)
#ifdef ARDUINO_AVR_NANO
#define MODEL "nano"
#else
#define MODEL "uno"
#endif
#define PIN_NAMES "2,3,4,5,6,7,8,9,10,11,12,13,A0/14,A1/15,A2/16,A3/17,A4/18,A5/19"
const uint8_t PINS[] = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19};
static volatile uint8_t &PINS_1 = PINC, &MASK_1 = PCMSK1, &PINS_2 = PIND, &MASK_2 = PCMSK2;
#define PIN_GROUPS 0x07
#elif defined(__AVR_ATmega2560__)
#define MODEL "mega"
#define PIN_NAMES "10,11,12,13,50,51,52,53,A8/62,A9/63,A10/64,A11/65,A12/66,A13/67,A14/68,A15/69"
const uint8_t PINS[] = {10, 11, 12, 13, 50, 51, 52, 53, 62, 63, 64, 65, 66, 67, 68, 69};
static volatile uint8_t PINS_1, MASK_1, &PINS_2 = PINK, &MASK_2 = PCMSK2;  // group 1 is unused
#define PIN_GROUPS 0x05
#else
#define MODEL "leonardo"
#define PIN_NAMES "8/A8,9/A9,10/A10,11,14,15,16"  // 17 drives the RX light
const uint8_t PINS[] = {8, 9, 10, 11, 14, 15, 16};
static volatile uint8_t PINS_1, MASK_1, PINS_2, MASK_2;  // there is only group 0
#define PIN_GROUPS 0x01
#endif

static_assert(F_CPU == 16000000L, "Spoonhub needs a 16 MHz board.");

const int LIGHT_PIN = LED_BUILTIN;

// Filling the last byte would make a Leonardo wait for the computer.
int roomToWrite() { return Serial.availableForWrite() - 1; }

#ifndef USBCON
// The old Nano and Mega bootloaders never get out of a watchdog reset, so try a restart that
// bypasses them first. The reset remains for a hang with interrupts off.
ISR(WDT_vect) {
  wdt_disable();
  PCICR = 0;
  UCSR0B = 0;
  asm volatile("jmp 0");
}
#endif

void startWatchdog() {
  MCUSR = 0;
  wdt_enable(WDTO_500MS);
#ifndef USBCON
  WDTCSR |= _BV(WDIE);
#endif
}

void feedWatchdog() {
#ifdef USBCON
  // This is how an upload asks for the bootloader, and the core gets there by the watchdog.
  if (Serial.baud() == 1200 && !Serial.dtr()) return;
#endif
  wdt_reset();
}
