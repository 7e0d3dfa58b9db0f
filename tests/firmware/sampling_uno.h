// In place of this_board.h: an Uno that samples its pins and names itself, as newer boards do.

#pragma once

#define SAMPLES 1

#ifdef WRITES_BLOCK
// Worse than any real board: each write takes a whole line, and waits until it has left.
struct {
  void begin(long baud) { Serial.begin(baud); }
  int read() { return Serial.read(); }
  int availableForWrite() { return 256; }
  void write(char byte) { Serial.write(byte); }
  void write(const uint8_t *bytes, int count) {
    Serial.write(bytes, count);
    Serial.flush();
  }
} blockingSerial;
#define Serial blockingSerial
#endif

#include "board_avr.h"

void readSerialNumber(uint8_t into[16]) { memcpy(into, "E6614103E7452D2F", 16); }

#include "id_chip.h"
