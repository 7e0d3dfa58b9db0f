// The id of a board whose chip has a serial number. Nothing is stored, since writing to flash
// would stop the sampling. Table files hold these ids, so the recipe must never change.

#pragma once

char id[9];

void loadId() {
  uint8_t serialNumber[16] = {};
  readSerialNumber(serialNumber);
  uint32_t hash = 2166136261UL;  // FNV-1a
  for (uint8_t i = 0; i < sizeof serialNumber; i++) hash = (hash ^ serialNumber[i]) * 16777619UL;
  for (uint8_t i = 7; i > 0; i--, hash >>= 4) id[i] = "0123456789abcdef"[hash & 0xF];
  id[0] = 'a' + hash % 6;  // a letter, so that it can never be taken for a number
}

const char *idText() { return id; }

void takeId(const char *) {}

bool saveId() { return false; }
