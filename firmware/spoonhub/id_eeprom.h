// The id of a board whose chip has no serial number: the hub draws one, and the EEPROM keeps it.

#pragma once

#include <avr/eeprom.h>

#include "checksum.h"

const uint8_t ID_LENGTH = 8;

struct {
  char text[ID_LENGTH + 1];
  uint16_t check;
} id;
uint8_t idBytesSaved = sizeof id;

void loadId() { eeprom_read_block(&id, 0, sizeof id); }

bool hasId() { return id.text[ID_LENGTH] == '\0' && id.check == checksum(id.text); }

const char *idText() { return hasId() ? id.text : "none"; }

void takeId(const char *text) {
  if (hasId() || strlen(text) != ID_LENGTH) return;
  if (strspn(text, "0123456789abcdef") != ID_LENGTH) return;
  strcpy(id.text, text);
  id.check = checksum(id.text);
  idBytesSaved = 0;
}

// A byte at a time, since each keeps the EEPROM busy for over 3 ms. True as the last is written.
bool saveId() {
  if (idBytesSaved == sizeof id || !eeprom_is_ready()) return false;
  const uint8_t *bytes = reinterpret_cast<const uint8_t *>(&id);
  eeprom_update_byte(reinterpret_cast<uint8_t *>(idBytesSaved), bytes[idBytesSaved]);
  return ++idBytesSaved == sizeof id;
}
