// Picks the files for the board that the sketch is built for. Between them they give its MODEL,
// PINS, PIN_NAMES and LIGHT_PIN, its id, its watchdog and roomToWrite().

#pragma once

#if defined(__AVR_ATmega328P__) || defined(__AVR_ATmega2560__) || defined(__AVR_ATmega32U4__)
#define SAMPLES 0
#include "board_avr.h"
#include "id_eeprom.h"
#else
#define SAMPLES 1
#if defined(ARDUINO_UNOR4_MINIMA) || defined(ARDUINO_UNOR4_WIFI)
#include "board_uno_r4.h"
#elif defined(ARDUINO_ARCH_RP2040) && !defined(ARDUINO_ARCH_MBED)
#include "board_pico.h"
#elif defined(CONFIG_IDF_TARGET_ESP32)
#include "board_esp32.h"
#elif defined(ARDUINO_ARCH_RP2040)
#error "For a Pico, install the core named Raspberry Pi Pico/RP2040/RP2350, not the Mbed one."
#else
#error "Spoonhub runs on an Uno R3 or R4, Nano, Mega 2560, Leonardo, Pico or original ESP32."
#endif
#include "id_chip.h"
#endif
