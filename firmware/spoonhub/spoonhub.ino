// Spoonhub's sketch for the Uno R3 or R4, Nano, Mega, Leonardo, Pico or ESP32. Upload it as it is.
// It stamps each pad's edges and tells the hub at 115200 baud; firmware/README.md has the protocol.

#include "protocol.h"
#include "this_board.h"
#include "watching.h"

void setup() {
  startWatchdog();
  loadId();
  startPins();
  Serial.begin(115200);
  Serial.write('\n');  // ends whatever the bootloader or a restart left half said
}

void loop() {
  static uint32_t tickedAt;
  feedWatchdog();
  hear();
  if (saveId()) greetingDue = true;
  const Stamp now = followPins();
  if (now.at - tickedAt >= TICK_US) {
    tickedAt = now.at;
    tick(now);
  }
  if (!talk()) idle();
}
