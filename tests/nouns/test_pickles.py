"""The samples were written by the releases that they name, and are never edited."""

import base64
import json
import pickle

import pytest

import deminer
from tests import DATA

SAMPLES = {
    f"{path.stem} {name}": sample
    for path in sorted(DATA.glob("pickles-*.json"))
    for name, sample in json.loads(path.read_bytes()).items()
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_stored_noun_opens_whole(name):
    sample = SAMPLES[name]
    thing = pickle.loads(base64.b64decode(sample["pickle"]))
    assert type(thing) is getattr(deminer, sample["class"])
    if isinstance(thing, deminer.Game):
        assert str(thing.position) == sample["text"]
        thing.reveal(4, 4)
        assert str(thing.board) == sample["board"]
    else:
        assert str(thing) == sample["text"]
        assert thing == type(thing).parse(sample["text"])


def test_each_release_has_a_sample_of_each_noun():
    for release in ("0.1.0", "0.2.0"):
        kinds = {sample["class"] for name, sample in SAMPLES.items() if release in name}
        assert kinds == {"Game", "Board", "Position", "Level"}
