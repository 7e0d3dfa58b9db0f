"""`spoons play`: plays scenario files, and tells how each went."""

import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click
import msgspec

from spoonhub.data.errors import HubError
from spoonhub.sim import runner, scenario


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def command(files: tuple[Path, ...], as_json: bool) -> None:
    """Play scenario files, or folders of them, in virtual time.

    Exits 1 if an expectation fails, and 2 if a file is broken.
    """
    logging.disable(logging.WARNING)  # a planted fault is no news
    click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
    results: list[dict[str, Any]] = []
    for path in _expanded(files):
        try:
            result = runner.play(scenario.load(path))
        except HubError as error:
            click.echo(str(error), err=True)
            results.append({"file": str(path), "result": "broken", "error": str(error)})
            continue
        verdict = "failed" if result.misses else "passed"
        results.append({"result": verdict, **msgspec.structs.asdict(result)})
        if not as_json:
            click.echo("\n".join(_told(result)))
    verdicts = [result["result"] for result in results]
    if as_json:
        click.echo(msgspec.json.encode({"scenarios": results}))
    else:
        counts = [(verdicts.count(each), each) for each in ("passed", "failed", "broken")]
        click.echo(", ".join(f"{count} {each}" for count, each in counts if count) + ".")
    raise SystemExit(2 if "broken" in verdicts else int("failed" in verdicts))


def _expanded(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield from (path.is_dir() and sorted(path.rglob("*.toml"))) or [path]


def _told(result: runner.Playthrough) -> Iterator[str]:
    yield f"{result.file}: {result.title}" if result.title else result.file
    yield from (f"  {line}" for line in result.story)
    for miss in result.misses:
        yield f"  FAILED at step {result.failed_step}, {miss.key}:"
        yield f"    expected {_inline(miss.expected)}"
        yield f"    actual   {_inline(miss.actual)}"
    yield ""


def _inline(value: object) -> str:
    """As a scenario would write it."""
    return json.dumps(value, ensure_ascii=False, separators=(", ", " = "))
