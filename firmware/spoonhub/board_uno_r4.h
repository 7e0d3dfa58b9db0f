// The Uno R4 Minima and WiFi. Too few of their pins have an interrupt, so all are sampled.

#pragma once

#include <WDT.h>

#ifdef ARDUINO_UNOR4_WIFI
#define MODEL "uno-r4-wifi"
// This port has no buffer and every write waits for the wire, so wait for one byte at a time.
int roomToWrite() { return 1; }
#else
#define MODEL "uno-r4-minima"
int roomToWrite() { return Serial.availableForWrite(); }
#endif

#define PIN_NAMES "2,3,4,5,6,7,8,9,10,11,12,13,A0/14,A1/15,A2/16,A3/17,A4/18,A5/19"
const uint8_t PINS[] = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19};
const int LIGHT_PIN = LED_BUILTIN;

void readSerialNumber(uint8_t into[16]) { memcpy(into, R_BSP_UniqueIdGet(), 16); }

void startWatchdog() { WDT.begin(500); }

void feedWatchdog() { WDT.refresh(); }
