import pickle
import threading
from concurrent.futures import Future

import numpy as np
import pytest

import deminer as dm
from deminer import InconsistentPosition, InvalidInput
from deminer._kernel import cluster
from tests import bots
from tests.kernel.batches import COUNT, answers, batch_calls


class Courier:
    """An executor that pickles all that it carries, as one of processes does."""

    def __init__(self):
        self.sizes = []

    def submit(self, job):
        future, sent = Future(), pickle.dumps(job)
        try:
            returned = pickle.dumps(pickle.loads(sent)())
        except Exception as error:
            future.set_exception(pickle.loads(pickle.dumps(error)))
        else:
            future.set_result(pickle.loads(returned))
            self.sizes.append(len(sent) + len(returned))
        return future


def test_neither_threads_nor_an_executor_change_a_result():
    assert answers(threads=1) == answers(threads=3) == answers(executor=Courier(), threads=1)


@pytest.mark.parametrize("executor", [None, Courier()])
def test_progress_rises_to_the_total_on_the_calling_thread(executor):
    for name, call in batch_calls().items():
        heard = []

        def progress(done, total, heard=heard):
            heard.append((done, total, threading.current_thread()))

        call(threads=2, executor=executor, progress=progress)
        counts, totals, threads = zip(*heard, strict=True)
        assert len(counts) > 1, name
        assert list(counts) == sorted({*counts, COUNT}), name
        assert {*totals, *threads} == {COUNT, threading.current_thread()}, name


@pytest.mark.parametrize("name", ["executor", "progress"])
def test_a_wrong_executor_or_progress_is_refused(name):
    for call in batch_calls().values():
        with pytest.raises(InvalidInput, match=f"^{name} must be"):
            call(**{name: 4})


def test_an_error_names_the_first_row_at_fault_in_the_whole_stack():
    cells = batch_calls()["analyse_many"].args[0]
    totals = np.where(np.arange(COUNT) % 11 == 6, 0, 3)
    for call in (dm.analyse_many, dm.best_move_many, dm.evaluate_many):
        with pytest.raises(InconsistentPosition, match=r"^position 6: no layout"):
            call(cells, totals, executor=Courier())
    masks = np.zeros((COUNT, 2, 2), bool)
    masks[[6, 17]] = True
    with pytest.raises(InvalidInput, match=r"^mask 6 is all mines"):
        dm.solve_many(masks, executor=Courier())


def test_an_executor_plays_a_users_bot():
    masks = dm.generate_many("5x5/4", 9, (0, 0), seed=1)
    there = dm.solve_many(masks, strategy=bots.careful, executor=(courier := Courier()))
    assert courier.sizes
    assert there.won.tolist() == dm.solve_many(masks, strategy=bots.careful).won.tolist()


def test_an_empty_stack_sends_nothing():
    courier = Courier()
    assert dm.generate_many("4x3/2", 0, executor=courier).shape == (0, 3, 4)
    assert dm.analyse_many(np.empty((0, 3, 4), int), 2, executor=courier).exact.shape == (0,)
    assert not courier.sizes


def test_a_part_carries_only_its_own_rows_and_few_bytes(monkeypatch):
    monkeypatch.setattr(cluster, "_BYTES_PER_PART", 10_000)
    courier = Courier()
    dm.analyse_many(np.full((400, 10, 10), -1), 5, threads=1, executor=courier)
    assert 9_000 < max(courier.sizes) < 12_000
