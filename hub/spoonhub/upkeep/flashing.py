"""Builds the sketch and uploads it, with arduino-cli or with Debian's Arduino packages."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import serial
from msgspec import Struct

from spoonhub.data.errors import HubError
from spoonhub.sensors.boards import finding, link

DEBIAN_HARDWARE = Path("/usr/share/arduino/hardware")
_BUILD_S, _UPLOAD_S, _BOOTLOADER_S = 600, 120, 8
_INSTALL = (
    "Flashing needs Arduino's tools; install arduino-cli and run `arduino-cli core install "
    "arduino:avr`, or on Debian and Raspberry Pi OS run `sudo apt install arduino-builder "
    "arduino-core-avr avrdude`."
)


class Target(Struct, frozen=True):
    fqbn: str
    chip: str
    programmer: str
    baud: int


# More than one where a board is sold with different bootloaders; they run the same image.
MODELS = {
    "uno": (Target("arduino:avr:uno", "atmega328p", "arduino", 115_200),),
    "nano": (
        Target("arduino:avr:nano:cpu=atmega328", "atmega328p", "arduino", 115_200),
        Target("arduino:avr:nano:cpu=atmega328old", "atmega328p", "arduino", 57_600),
    ),
    "mega": (Target("arduino:avr:mega:cpu=atmega2560", "atmega2560", "wiring", 115_200),),
    "leonardo": (Target("arduino:avr:leonardo", "atmega32u4", "avr109", 57_600),),
}
_PRODUCTS = {
    "uno": (0x0001, 0x0043, 0x006A, 0x0243),
    "mega": (0x0010, 0x0042, 0x0210, 0x0242),
    "leonardo": (0x0036, 0x8036),
}


def sketch_folder() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "sketch" / "spoonhub"
    return installed if installed.is_dir() else package.parents[1] / "firmware" / "spoonhub"


def only_port() -> str:
    ports = finding.known_ports()
    if not ports:
        raise HubError(
            "No Arduino is plugged in; use a USB cable that carries data, or name its --port."
        )
    if len(ports) > 1:
        raise HubError(f"Several boards are plugged in; name one with --port: {', '.join(ports)}.")
    return ports[0]


def model_at(port: str) -> str:
    """By its USB id, or else by what an earlier sketch of ours says."""
    for usb_port, (vendor, product) in finding.usb_ports().items():
        if finding.device_of(usb_port) == finding.device_of(port):
            for model, products in _PRODUCTS.items():
                if vendor in finding.ARDUINO_VENDORS and product in products:
                    return model
    if (greeted := finding.look_at(port).model) in MODELS:
        return str(greeted)
    raise HubError(
        f"The board on {port} does not say what it is; add --board with one of {', '.join(MODELS)}."
    )


def check_tools() -> None:
    if not shutil.which("arduino-cli") and not (_has_builder() and shutil.which("avrdude")):
        raise HubError(_INSTALL)


def check_free(port: str) -> None:
    try:
        with link.opened(port):
            pass
    except link.Busy as error:
        raise HubError(
            f"{port} is busy; stop the hub and close any serial monitor, then try again."
        ) from error


def flash(port: str, model: str, say: Callable[[str], None]) -> finding.Found:
    with tempfile.TemporaryDirectory(prefix="spoonhub-") as folder:
        say(f"Building the sketch for the {model.title()}…")
        build(model, Path(folder))
        for target in MODELS[model]:
            say(f"Uploading to {port} at {target.baud} baud…")
            done = _upload(target, port, Path(folder))
            if done.returncode == 0:
                return _greeted(port)
    raise HubError(
        f"The upload to {port} failed ({_reason(done.stdout)}); check that the board is really "
        f"the {model.title()}, that the hub is stopped and that pins 0 and 1 are unwired."
    )


def build(model: str, folder: Path, sketch: Path | None = None) -> list[str]:
    """Leaves NAME.ino.elf and .hex in the folder, and returns the warnings about the sketch."""
    sketch, fqbn = sketch or sketch_folder(), MODELS[model][0].fqbn
    command: list[str | Path]
    if _uses_cli():
        command = ["arduino-cli", "compile", "--fqbn", fqbn, "--warnings", "all"]
        command += ["--build-path", folder.resolve(), sketch]
    elif _has_builder():
        command = ["arduino-builder", "-fqbn", fqbn, "-warnings", "all", "-tools", "/usr/bin"]
        command += ["-hardware", DEBIAN_HARDWARE, "-hardware", "/usr/share/arduino-builder"]
        # Debian's core uses this name, which its compiler's float.h leaves out of C++.
        command += ["-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"]
        command += ["-build-path", folder.resolve(), sketch / f"{sketch.name}.ino"]
    else:
        raise HubError(_INSTALL)
    done = _run(command, _BUILD_S)
    if done.returncode:
        raise HubError(f"The sketch did not build ({_reason(done.stdout)}). {_INSTALL}")
    lines = done.stdout.splitlines()
    return [line for line in lines if "warning:" in line and f"{sketch.name}.ino" in line]


def _has_builder() -> bool:
    return bool(shutil.which("arduino-builder")) and (DEBIAN_HARDWARE / "arduino/avr").is_dir()


def _uses_cli() -> bool:
    """An arduino-cli without the AVR core gives way to Debian's tools."""
    if not shutil.which("arduino-cli"):
        return False
    return not _has_builder() or "arduino:avr" in _run(["arduino-cli", "core", "list"], 60).stdout


def _upload(target: Target, port: str, folder: Path) -> subprocess.CompletedProcess[str]:
    command: list[str | Path]
    if _uses_cli():
        command = ["arduino-cli", "upload", "--fqbn", target.fqbn, "--port", port]
        return _run([*command, "--input-dir", folder, sketch_folder()], _UPLOAD_S)
    if target.programmer == "avr109":
        port = _bootloader_port(port)
    command = ["avrdude", "-q", "-D", "-p", target.chip, "-c", target.programmer, "-P", port]
    command += ["-b", str(target.baud), "-U", f"flash:w:{folder / 'spoonhub.ino.hex'}:i"]
    return _run(command, _UPLOAD_S)


def _bootloader_port(port: str) -> str:
    """A Leonardo restarts into its bootloader when closed at 1200 baud, as a new USB device."""
    before = finding.usb_ports().items()
    with suppress(OSError):
        serial.Serial(port, 1200).close()
    deadline = time.monotonic() + _BOOTLOADER_S / 2
    while time.monotonic() < deadline:
        time.sleep(0.25)
        if new := finding.usb_ports().items() - before:
            time.sleep(0.25)  # for udev to set its permissions
            return min(new)[0]
    return port


def _greeted(port: str) -> finding.Found:
    deadline = time.monotonic() + _BOOTLOADER_S  # a Leonardo's port vanishes for a while
    while (found := finding.look_at(port)).problem and time.monotonic() < deadline:
        time.sleep(0.25)
    if found.problem:
        raise HubError(
            f"The sketch was uploaded, but nothing answers on {port}; "
            "plug the board in again and run `spoons doctor`."
        )
    return found


def _run(command: list[str | Path], timeout_s: int) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=timeout_s,
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, f"{command[0]} took over {timeout_s} s")
    except OSError as error:
        raise HubError(f"{command[0]} would not run ({error.strerror}). {_INSTALL}") from error


def _reason(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if "error" in line.lower()]
    return (errors or lines or ["no reason given"])[-1]
