// The Raspberry Pi Pico and Pico 2, also the W models, on the arduino-pico core.

#pragma once

#ifdef PICO_RP2350
#define MODEL "pico2"
#else
#define MODEL "pico"
#endif

// GP23 to GP25 work the power supply, the light or the radio.
#define PIN_NAMES "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,26,27,28"
const uint8_t PINS[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12,
                        13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 26, 27, 28};
const int LIGHT_PIN = 25;

int roomToWrite() { return Serial.availableForWrite(); }

void readSerialNumber(uint8_t into[16]) { memcpy(into, rp2040.getChipID(), 16); }

void startWatchdog() { rp2040.wdt_begin(500); }

void feedWatchdog() { rp2040.wdt_reset(); }
