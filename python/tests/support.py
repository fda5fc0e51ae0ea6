"""The files that tests read, and the command that they compare with."""

import json
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples" / "abstracts.xml"
FIXTURES = ROOT / "fixtures"
STORED = FIXTURES / "stored-1"

SENTENCE = "Patients developed renal and hepatic failure after cisplatin."
KNEE = "malformed knee with inflammation and cramps"
DELETION = {"id": "7", "deleted": True}
# Stages that take microseconds, for tests of many records.
TINY = {
    "model": STORED / "recogniser",
    "lexicon": STORED / "terms.lexicon",
    "focus_model": STORED / "ranker",
}
COMMAND = [sys.executable, "-m", "focalis"]
# Only a test that has failed already waits this long.
PATIENCE = 180


def flags(settings):
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]


def command(*words, given=()):
    """The JSON Lines that the command writes, with the records `given` on standard input."""
    done = subprocess.run(
        [*COMMAND, *map(str, words)], input=json_lines(given).encode(), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return [json.loads(line) for line in done.stdout.splitlines()]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def dicts(documents):
    return [document.to_dict() for document in documents]


def knees(count):
    """Records that differ in length and in their offsets."""
    return [
        {"id": str(number), "text": "no pain. " * (number % 7) + "𝛼" * (number % 3) + f" {KNEE}"}
        for number in range(count)
    ]


def from_row(row):
    """The JSON form of a row in the Parquet schema, or of any value in it."""
    if isinstance(row, list):
        return [from_row(value) for value in row]
    if not isinstance(row, dict):
        return row
    if row.get("deleted"):
        return {"id": row["id"], "deleted": True}
    fields = {}
    for name, value in row.items():
        if value is None or name == "deleted":
            continue
        if name == "extra":
            fields |= json.loads(value)
        elif name == "meta":
            fields[name] = json.loads(value)
        elif value != [] or name in ("mentions", "entities"):
            fields[name] = from_row(value)
    return fields


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def start_python(program, *arguments):
    return subprocess.Popen(
        [sys.executable, "-c", program, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def marked_words(card):
    """For each mention in a card of the viewer, the characters that are marked as its own."""
    return card.evaluate("""card => {
        const words = [];
        for (const {dataset: {mention}, textContent} of card.querySelectorAll("mark"))
            words[mention] = (words[mention] ?? "") + textContent;
        return words;
    }""")
