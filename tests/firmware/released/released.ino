// Spoonhub's sketch for the Uno, Nano, Mega and Leonardo. Upload it as it is.
// It stamps each pad's edges and tells the hub at 115200 baud; firmware/README.md has the protocol.

#include <avr/eeprom.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <util/atomic.h>
#include <util/crc16.h>

#define PROTOCOL "1"

// A set of pins is a uint32_t with one byte for each pin-change group. Group 0 is port B.
#if defined(__AVR_ATmega328P__)
#ifdef ARDUINO_AVR_NANO
#define MODEL "nano"
#else
#define MODEL "uno"
#endif
#define PIN_NAMES "2,3,4,5,6,7,8,9,10,11,12,13,A0/14,A1/15,A2/16,A3/17,A4/18,A5/19"
const uint8_t PINS[] = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19};
static volatile uint8_t &PINS_1 = PINC, &MASK_1 = PCMSK1, &PINS_2 = PIND, &MASK_2 = PCMSK2;
#define PIN_GROUPS 0x07
#elif defined(__AVR_ATmega2560__)
#define MODEL "mega"
#define PIN_NAMES "10,11,12,13,50,51,52,53,A8/62,A9/63,A10/64,A11/65,A12/66,A13/67,A14/68,A15/69"
const uint8_t PINS[] = {10, 11, 12, 13, 50, 51, 52, 53, 62, 63, 64, 65, 66, 67, 68, 69};
static volatile uint8_t PINS_1, MASK_1, &PINS_2 = PINK, &MASK_2 = PCMSK2;  // group 1 is unused
#define PIN_GROUPS 0x05
#elif defined(__AVR_ATmega32U4__)
#define MODEL "leonardo"
#define PIN_NAMES "8/A8,9/A9,10/A10,11,14,15,16"  // 17 drives the RX light
const uint8_t PINS[] = {8, 9, 10, 11, 14, 15, 16};
static volatile uint8_t PINS_1, MASK_1, PINS_2, MASK_2;  // there is only group 0
#define PIN_GROUPS 0x01
#else
#error "Spoonhub runs on an Uno, Nano, Mega 2560 or Leonardo; choose one under Tools > Board."
#endif

static_assert(F_CPU == 16000000L, "Spoonhub needs a 16 MHz board.");

const uint8_t PIN_COUNT = sizeof PINS;
const uint16_t TICK_US = 8000;  // two of these must stay below the hub's 20 ms burst
const uint8_t STAMPS_SIZE = 32;  // a power of two, with room for a stamp from every pin
const uint8_t QUEUE_SIZE = 64;  // a power of two
const uint8_t KEPT_FOR_STATES = 2;
const uint8_t HURRY_ABOVE = 8;  // more lines waiting than one quiet lift makes
const uint8_t SLOTS_BETWEEN_STATES = 16;
const uint8_t ID_LENGTH = 8;
const uint8_t TOKEN_LENGTH = 4;

enum Kind : uint8_t { STATE, EDGE, BOUNCE };

struct Event {
  uint8_t kind;
  bool afterLoss;
  uint32_t at;
  uint32_t pins;
  uint32_t levels;
};

// Shared with the pin-change interrupt, as are the mask registers.
extern volatile unsigned long timer0_overflow_count;  // the core's count behind micros()
volatile struct {
  uint8_t pins[3];
  uint8_t timer, overflows;
} stamps[STAMPS_SIZE];
volatile uint8_t stamped;
volatile uint8_t resting[3];  // the armed pins' levels

// The loop's own.
uint32_t pinBit[PIN_COUNT];
uint32_t watched;
uint32_t armed;  // the pins whose next edge interrupts
uint32_t bounced;  // the disarmed pins that have moved since the last tick
uint32_t known;  // the levels as last seen
uint32_t movedAt, sequence;
Event queue[QUEUE_SIZE];
uint8_t pushed, popped;
bool overflowed;
bool greetingDue = true, pongDue, slotOpen;
char token[TOKEN_LENGTH + 1];
uint32_t pingAt;
char out[120];
uint8_t outLength, outSent;

struct {
  char text[ID_LENGTH + 1];
  uint16_t check;
} id;
uint8_t idBytesSaved = sizeof id;

// ---- Pins ----

#define INLINE static inline __attribute__((always_inline))

INLINE uint32_t pinSet(uint8_t group0, uint8_t group1, uint8_t group2) {
  return group0 | (uint32_t)group1 << 8 | (uint32_t)group2 << 16;
}

// A pin is disarmed by its first edge. Otherwise a dozen bouncing contacts would delay each
// other's stamps, fill the queue and starve the timer interrupt behind micros().
INLINE uint8_t disarmChanged(volatile uint8_t &mask, uint8_t levels, uint8_t before) {
  const uint8_t enabled = mask, changed = (levels ^ before) & enabled;
  mask = enabled ^ changed;
  return changed;
}

// The next edge waits while this runs, so it takes only the low bits of micros(), without a call.
INLINE void stampEdges() {
  const uint8_t group0 = disarmChanged(PCMSK0, PINB, resting[0]);
  const uint8_t group1 = disarmChanged(MASK_1, PINS_1, resting[1]);
  const uint8_t group2 = disarmChanged(MASK_2, PINS_2, resting[2]);
  if (!group0 && !group1 && !group2) return;
  const uint8_t timer = TCNT0;
  uint8_t overflows = *reinterpret_cast<volatile uint8_t *>(&timer0_overflow_count);
  if ((TIFR0 & _BV(TOV0)) && timer < 255) overflows++;
  auto &stamp = stamps[stamped++ % STAMPS_SIZE];
  stamp.pins[0] = group0;
  stamp.pins[1] = group1;
  stamp.pins[2] = group2;
  stamp.timer = timer;
  stamp.overflows = overflows;
}

ISR(PCINT0_vect) { stampEdges(); }
#if PIN_GROUPS & 0x02
ISR(PCINT1_vect, ISR_ALIASOF(PCINT0_vect));
#endif
#if PIN_GROUPS & 0x04
ISR(PCINT2_vect, ISR_ALIASOF(PCINT0_vect));
#endif

void arm(uint32_t pins) {
  const uint32_t fresh = pins & ~armed;
  armed = pins;
  for (uint8_t group = 0; group < 3; group++) resting[group] = known >> 8 * group;
  // A pin that the interrupt has just disarmed stays so until its stamp is collected.
  ATOMIC_BLOCK(ATOMIC_FORCEON) {
    PCMSK0 = (PCMSK0 | fresh) & pins;
    MASK_1 = (MASK_1 | fresh >> 8) & pins >> 8;
    MASK_2 = (MASK_2 | fresh >> 16) & pins >> 16;
    stampEdges();  // one that came just before the arming raised no interrupt
  }
}

void push(uint8_t kind, uint32_t at, uint32_t pins) {
  const uint8_t waiting = pushed - popped;
  if (waiting >= (kind == STATE ? QUEUE_SIZE : QUEUE_SIZE - KEPT_FOR_STATES)) {
    overflowed = true;
    return;
  }
  queue[pushed++ % QUEUE_SIZE] = {kind, overflowed, at, pins, known};
  overflowed = false;
}

// Queues the interrupt's stamps and polls the disarmed pins. Returns the time it has got to.
uint32_t followPins() {
  static uint8_t collected;
  uint32_t now;
  uint8_t stampedByNow;
  ATOMIC_BLOCK(ATOMIC_FORCEON) {
    now = micros();
    stampedByNow = stamped;
  }
  const uint32_t levels = pinSet(PINB, PINS_1, PINS_2);
  while (collected != stampedByNow) {
    const auto &stamp = stamps[collected++ % STAMPS_SIZE];
    const uint32_t pins = pinSet(stamp.pins[0], stamp.pins[1], stamp.pins[2]);
    const uint16_t age = now / 4 - word(stamp.overflows, stamp.timer);
    movedAt = now - 4UL * age;
    known ^= pins;
    armed &= ~pins;
    push(EDGE, movedAt, pins);
  }
  if (const uint32_t moved = (levels ^ known) & watched & ~armed) {
    movedAt = now;
    known ^= moved;
    bounced |= moved;
  }
  return now;
}

void tick(uint32_t now) {
  if (bounced) push(BOUNCE, movedAt, bounced);
  if (armed != (watched & ~bounced)) arm(watched & ~bounced);
  bounced = 0;

  // One line leaves in each slot, lift or no lift, so the TX light keeps its rhythm.
  static uint8_t ticks, slotsSinceState;
  if (++ticks % 2) return;
  slotOpen = true;
  if (pushed == popped || ++slotsSinceState >= SLOTS_BETWEEN_STATES) {
    slotsSinceState = 0;
    push(STATE, now, watched);
  }
}

void watch(uint32_t pins) {
  for (uint8_t i = 0; i < PIN_COUNT; i++) {
    const bool dark = PINS[i] == LED_BUILTIN && !(pins & pinBit[i]);  // a pull-up lights it
    pinMode(PINS[i], dark ? INPUT : INPUT_PULLUP);
  }
  watched = pins;
  arm(armed & pins);
}

// ---- The id ----

uint16_t checksum(const char *text) {
  uint16_t crc = 0xFFFF;
  while (*text) crc = _crc_xmodem_update(crc, *text++);
  return crc;
}

bool hasId() { return id.text[ID_LENGTH] == '\0' && id.check == checksum(id.text); }

void takeId(const char *text) {
  if (hasId() || strlen(text) != ID_LENGTH) return;
  if (strspn(text, "0123456789abcdef") != ID_LENGTH) return;
  strcpy(id.text, text);
  id.check = checksum(id.text);
  idBytesSaved = 0;
}

// A byte at a time, since each keeps the EEPROM busy for over 3 ms.
void saveId() {
  if (idBytesSaved == sizeof id || !eeprom_is_ready()) return;
  const uint8_t *bytes = reinterpret_cast<const uint8_t *>(&id);
  eeprom_update_byte(reinterpret_cast<uint8_t *>(idBytesSaved), bytes[idBytesSaved]);
  if (++idBytesSaved == sizeof id) greetingDue = true;
}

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

void listen() {
  static char line[32];  // longer than any command, so a line that is cut short matches none
  static uint8_t length;
  const int received = Serial.read();
  if (received == '\n' || received == '\r') {
    line[length] = '\0';
    length = 0;
    obey(line, micros());
  } else if (received >= 0 && length < sizeof line - 1) {
    line[length++] = received;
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
  const Event &event = queue[popped++ % QUEUE_SIZE];
  sequence += event.afterLoss;  // to the hub, an overflow is a lost line like any other
  addWord(event.kind == STATE ? "state" : event.kind == EDGE ? "edge" : "bounce");
  addNumber(sequence++);
  addNumber(event.at);
  addWord("");
  for (uint8_t i = 0; i < PIN_COUNT; i++) {
    out[outLength++] = !(event.pins & pinBit[i]) ? '.' : (event.levels & pinBit[i]) ? '1' : '0';
  }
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
    addWord(hasId() ? id.text : "none");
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
  // Filling the last byte would make a Leonardo wait for the computer.
  const int room = Serial.availableForWrite() - 1;
  const int count = min(room, outLength - outSent);
  if (count <= 0) return false;
  Serial.write(out + outSent, count);
  outSent += count;
  return true;
}

// ---- The watchdog ----

#ifndef USBCON
// The old Nano and Mega bootloaders never get out of a watchdog reset, so try a restart that
// bypasses them first. The reset remains for a hang with interrupts off.
ISR(WDT_vect) {
  wdt_disable();
  PCICR = 0;
  UCSR0B = 0;
  asm volatile("jmp 0");
}
#endif

void startWatchdog() {
  MCUSR = 0;
  wdt_enable(WDTO_500MS);
#ifndef USBCON
  WDTCSR |= _BV(WDIE);
#endif
}

void feedWatchdog() {
#ifdef USBCON
  // This is how an upload asks for the bootloader, and the core gets there by the watchdog.
  if (Serial.baud() == 1200 && !Serial.dtr()) return;
#endif
  wdt_reset();
}

void setup() {
  startWatchdog();
  eeprom_read_block(&id, 0, sizeof id);
  uint32_t pins = 0;
  for (uint8_t i = 0; i < PIN_COUNT; i++) {
    const uint8_t pin = PINS[i];
    pinBit[i] = 1UL << (8 * digitalPinToPCICRbit(pin) + digitalPinToPCMSKbit(pin));
    if (pin != LED_BUILTIN) pins |= pinBit[i];
  }
  watch(pins);
  known = pinSet(PINB, PINS_1, PINS_2);
  PCICR = PIN_GROUPS;
  Serial.begin(115200);
  Serial.write('\n');  // ends whatever the bootloader or a restart left half said
}

void loop() {
  static uint32_t tickedAt;
  feedWatchdog();
  listen();
  saveId();
  const uint32_t now = followPins();
  if (now - tickedAt >= TICK_US) {
    tickedAt = now;
    tick(now);
  }
  if (talk() || armed != watched || Serial.available()) return;
#ifndef USBCON  // there, a ping would not wake it
  set_sleep_mode(SLEEP_MODE_IDLE);
  sleep_mode();
#endif
}
