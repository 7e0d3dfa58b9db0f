// CRC-16 with polynomial 0x1021, a byte at a time.

#pragma once

uint16_t checksum(const char *text) {
  uint16_t crc = 0xFFFF;
  while (*text) {
    uint8_t top = (crc >> 8) ^ *text++;
    top ^= top >> 4;
    const uint16_t wide = top;
    crc = (crc << 8) ^ (wide << 12) ^ (wide << 5) ^ wide;
  }
  return crc;
}
