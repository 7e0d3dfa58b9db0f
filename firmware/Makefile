# Works from any directory. PYTHON must have spoonhub installed.
HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
ROOT := $(abspath $(HERE)..)
PYTHON ?= $(ROOT)/.venv/bin/python
OUT := $(ROOT)/build/firmware
SKETCH := $(HERE)spoonhub/spoonhub.ino
CPPCHECK := cppcheck --quiet --error-exitcode=1 --inline-suppr \
	--enable=warning,style,performance,portability
CHECK_SKETCH := $(CPPCHECK) --language=c++ --std=c++11 --platform=avr8 --library=avr \
	'-DISR(vector,...)=void vector()' '-DATOMIC_BLOCK(how)=' $(SKETCH)

.PHONY: all lint
all: $(foreach model,uno nano mega leonardo,$(OUT)/$(model).elf)

$(OUT)/%.elf: $(SKETCH) $(HERE)build.py $(ROOT)/hub/spoonhub/upkeep/flashing.py
	cd $(ROOT) && $(PYTHON) firmware/build.py $* $(OUT)

lint:
	$(CHECK_SKETCH) -D__AVR_ATmega328P__
	$(CHECK_SKETCH) -D__AVR_ATmega2560__
	$(CHECK_SKETCH) -D__AVR_ATmega32U4__ -DUSBCON
	$(CPPCHECK) $(ROOT)/tests/firmware/harness.c
