// The original ESP32, as on a DevKit with a WROOM or WROVER module.

#pragma once

#define MODEL "esp32"

// The others choose how it starts, carry the serial link, flash or PSRAM, or have no pull-up.
#define PIN_NAMES "4,13,14,18,19,21,22,23,25,26,27,32,33"
const uint8_t PINS[] = {4, 13, 14, 18, 19, 21, 22, 23, 25, 26, 27, 32, 33};
const int LIGHT_PIN = 2;  // on most DevKits

int roomToWrite() { return Serial.availableForWrite(); }

void readSerialNumber(uint8_t into[16]) {
  const uint64_t address = ESP.getEfuseMac();
  memcpy(into, &address, sizeof address);
}

void startWatchdog() { enableLoopWDT(); }

void feedWatchdog() {}  // the core does, before each loop()
