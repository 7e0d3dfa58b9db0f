// The lines to and from the hub, as firmware/README.md describes them.

#pragma once

#include "checksum.h"
#include "watching.h"

// A hub that speaks only version 1 would trust a sampled stamp too far, so it must refuse them.
#if SAMPLES
#define PROTOCOL "2"
#else
#define PROTOCOL "1"
#endif

const uint8_t HURRY_ABOVE = 8;  // more lines waiting than one quiet lift makes
const uint8_t TOKEN_LENGTH = 4;

bool greetingDue = true, pongDue;
char token[TOKEN_LENGTH + 1];
uint32_t pingAt, sequence;
char out[120];
uint8_t outLength, outSent;

// ---- Listening ----

void obey(const char *line, uint32_t at) {
  if (!strncmp(line, "ping ", 5) && strlen(line + 5) == TOKEN_LENGTH) {
    strcpy(token, line + 5);
    pingAt = at;
    pongDue = true;
  } else if (!strcmp(line, "hello")) {
    greetingDue = true;
  } else if (!strncmp(line, "id ", 3)) {
    takeId(line + 3);
  } else if (!strncmp(line, "watch ", 6) && strlen(line + 6) == PIN_COUNT) {
    uint32_t pins = 0;
    for (uint8_t i = 0; i < PIN_COUNT; i++) {
      if (line[6 + i] == '1') pins |= pinBit[i];
    }
    watch(pins);
  }
}

// Takes one line at most, so that a flood cannot hold up the loop.
void hear() {
  static char line[36];  // longer than any command, so a line that is cut short matches none
  static uint8_t length;
  for (uint8_t taken = 0; taken < sizeof line; taken++) {
    const int received = Serial.read();
    if (received < 0) return;
    if (received == '\n' || received == '\r') {
      line[length] = '\0';
      length = 0;
      obey(line, micros());
      return;
    }
    if (length < sizeof line - 1) line[length++] = received;
  }
}

// ---- Talking ----

void addWord(const char *text) {
  if (outLength) out[outLength++] = ' ';
  while (*text) out[outLength++] = *text++;
}

void addNumber(uint32_t number) {
  char digits[11] = "";
  addWord(ultoa(number, digits, 10));
}

void endLine() {
  out[outLength] = '\0';
  const uint16_t crc = checksum(out);
  addWord("*");
  for (int8_t shift = 12; shift >= 0; shift -= 4) {
    out[outLength++] = "0123456789ABCDEF"[(crc >> shift) & 0xF];
  }
  out[outLength++] = '\n';
}

void composeEvent() {
  const Event &event = events[popped++ % QUEUE_SIZE];
  sequence += event.afterLoss;  // to the hub, an overflow is a lost line like any other
  addWord(event.kind == STATE ? "state" : event.kind == EDGE ? "edge" : "bounce");
  addNumber(sequence++);
  addNumber(event.stamp.at);
  addWord("");
  for (uint8_t i = 0; i < PIN_COUNT; i++) {
    out[outLength++] = !(event.pins & pinBit[i]) ? '.' : (event.levels & pinBit[i]) ? '1' : '0';
  }
#if SAMPLES
  addNumber(event.stamp.doubt);
#endif
}

void compose() {
  outLength = outSent = 0;
  const uint8_t waiting = pushed - popped;
  if (pongDue) {
    pongDue = false;
    addWord("pong");
    addWord(token);
    addNumber(pingAt);
  } else if (greetingDue) {
    greetingDue = false;
    addWord("spoonhub " PROTOCOL " " MODEL);
    addWord(idText());
    addWord(PIN_NAMES);
  } else if (waiting > (slotOpen ? 0 : HURRY_ABOVE)) {
    slotOpen = false;
    composeEvent();
  }
  if (outLength) endLine();
}

// Says whether it had anything to do.
bool talk() {
  if (outSent == outLength) compose();
  const int room = roomToWrite();
  const int count = min(room, outLength - outSent);
  if (count <= 0) return false;
  Serial.write(reinterpret_cast<const uint8_t *>(out + outSent), count);
  outSent += count;
  return true;
}
