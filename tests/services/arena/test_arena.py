import csv
import io
import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from math import comb

import numpy as np
import pytest

from deminer import Board, Game, InvalidInput, generate, generate_many, save, simulate, solve_many
from deminer._services.arena._pipes import ThreadedPipes
from deminer._services.arena._results import paired_difference
from deminer._solver.simulation import Interrupted
from deminer.arena import BatchBot, ExternalBot, compare, report
from tests import DATA, bots

LEVEL = "5x4/5"
GREET = "input(); print('{\"protocol\": 1}', flush=True)\n"

once = pytest.mark.native  # for slow tests of what is alike on both back ends
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def program(code, **options):
    return ExternalBot([sys.executable, "-ISuc", f"import json, os, sys, time\n{code}"], **options)


def alone(bot, games=2, level="30x30/400", **options):
    """The bot's result, on a level where the first click leaves it something to do."""
    return compare({"bot": bot}, level, games, seed=1, **options).results["bot"]


def is_running(pid):
    ps, variables = ["ps", "-o", "stat=", "-p", str(pid)], {"PATH": os.environ["PATH"]}
    for _ in range(100):  # A signal takes a moment.
        state = subprocess.run(ps, env=variables, capture_output=True).stdout  # ASan hangs ps.
        if not state.strip() or state.strip().startswith(b"Z"):
            return False
        time.sleep(0.02)
    return True


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("deminer")]


@pytest.fixture(params=["the system's way", "a thread"])
def either_way_of_waiting(request, monkeypatch):
    if request.param == "a thread":  # as on Windows
        monkeypatch.setattr("deminer._services.arena._child._Pipes", ThreadedPipes)


def test_every_kind_of_bot_plays_the_boards_of_simulate(capfd):
    rules = {"start": "opening", "first_click": (0, 4), "seed": 5, "index": 70, "record": True}
    entrants = {"f": "fast", "c": bots.careful, "h": "tests.bots:chatty", "r": bots.reckless}
    entrants["b"] = BatchBot(bots.safest, size=4, guesses_only=True)
    contest = compare(entrants, LEVEL, 30, **rules)
    for name, bot in (entrants | {"h": bots.careful}).items():
        expected, result = simulate(LEVEL, 30, strategy=bot, **rules), contest.results[name]
        assert result.won.tolist() == expected.won.tolist()
        assert result.guess_counts.tolist() == expected.guess_counts.tolist()
        assert result.forced_loss_rate == expected.forced_loss_rate
        assert result.guesses_per_game == expected.guesses_per_game
        assert (result.wins, result.interval) == (expected.wins, expected.interval)
        assert (result.games, result.index, result.forfeits) == (30, 70, 0)
    assert contest.ranking[-1] == "r"
    gap = contest.difference("r", "c")
    assert gap.value == pytest.approx((contest.results["r"].wins - contest.results["c"].wins) / 30)
    assert gap.interval[0] < gap.value < gap.interval[1] < 0
    assert contest.difference("c", "h").value == 0
    printed = capfd.readouterr()
    assert (printed.out, printed.err.splitlines()[:2]) == ("", ["thinking", "hard"])
    with pytest.raises(InvalidInput, match="'nobody'"):
        contest.difference("c", "nobody")


def test_an_executor_changes_nothing():
    entrants = {"f": "fast", "u": bots.unreliable}
    with ThreadPoolExecutor(2) as pool:
        runs = [compare(entrants, LEVEL, 30, seed=1, executor=e, record=True) for e in (None, pool)]
    for name in entrants:
        here, there = (run.results[name] for run in runs)
        assert (here.won.tolist(), here.forfeits) == (there.won.tolist(), there.forfeits)


@pytest.mark.parametrize(("only_first", "only_second"), [(0.1, 0.1), (0.02, 0), (0.3, 0.05)])
@pytest.mark.parametrize("games", [20, 100])
def test_the_paired_interval_holds_the_truth_about_95_times_in_100(only_first, only_second, games):
    covered = 0
    for a in range(games + 1):
        for b in range(games + 1 - a):
            low, high = paired_difference(a, b, games).interval
            chance = comb(games, a) * comb(games - a, b) * only_first**a * only_second**b
            chance *= (1 - only_first - only_second) ** (games - a - b)
            covered += chance * (low <= only_first - only_second <= high)
    assert 0.94 < covered < (0.985 if only_second else 1)


@pytest.mark.parametrize(
    "bot", [bots.unreliable, pytest.param("tests.bots:unreliable", marks=once)]
)
def test_a_forfeit_costs_just_that_game(bot):
    boards = [generate(LEVEL, (0, 0), seed=1, index=index) for index in range(10)]
    corners = np.array([board.numbers[0, 0] for board in boards])
    fair = simulate(LEVEL, 10, strategy=bots.careful, seed=1, record=True).won
    result = alone(bot, 10, LEVEL, record=True)
    assert result.won.tolist() == (fair & ~np.isin(corners, (1, 2))).tolist()
    assert result.forfeit_reasons == {"raised": sum(corners == 1), "died": sum(corners == 2)}
    assert result.forfeits == sum(np.isin(corners, (1, 2)))
    assert result.forfeit_examples == {
        "raised": f"board {np.argmax(corners == 1)}: LookupError: no idea",
        "died": f"board {np.argmax(corners == 2)}: the bot ended with status 3",
    }


def test_a_wrong_cell_in_a_batch_costs_just_that_game():
    def bot(positions):
        return np.where(positions.cells[:, 0, 0] == 1, -1, bots.safest(positions))

    def single(position):
        return BatchBot(bot)(position)

    together, apart = (alone(b, 40, LEVEL, record=True) for b in (BatchBot(bot, size=3), single))
    assert (together.won.tolist(), together.forfeits) == (apart.won.tolist(), apart.forfeits)
    assert together.forfeits > 0 < together.wins
    first = next(
        k for k in range(40) if generate(LEVEL, (0, 0), seed=1, index=k).numbers[0, 0] == 1
    )
    assert together.forfeit_examples["babbled"].startswith(f"board {first}: ")


def test_a_contest_on_the_users_own_boards():
    masks = generate_many(LEVEL, 40, start="any", seed=2)
    entrants = {"f": "fast", "c": bots.careful, "b": BatchBot(bots.safest, size=2)}
    contest = compare(entrants | {"h": "tests.bots:careful"}, boards=masks, first_click=(1, 2))
    for name, bot in (entrants | {"h": bots.careful}).items():
        result = contest.results[name]
        assert result.wins == solve_many(masks, (1, 2), strategy=bot).won.sum() > 0
        assert (result.games, str(result.level), result.seed) == (40, LEVEL, None)

    masks[::2, 3] = False  # Their totals now differ.
    with ThreadPoolExecutor(2) as pool:
        contest = compare(entrants, boards=masks.tolist(), executor=pool, record=True)
    for name, bot in entrants.items():
        assert contest.results[name].won.tolist() == solve_many(masks, strategy=bot).won.tolist()
    with pytest.raises(InvalidInput, match="one total"):
        compare({"h": "tests.bots:careful"}, boards=masks)


def test_boards_bring_their_first_click(command, tmp_path):
    boards = [generate("6x5/5", (3, 4), no_guess=True, seed=1, index=k) for k in range(5)]
    result = compare({"f": "fast"}, boards=boards).results["f"]
    assert (result.first_click, result.wins, result.guesses_per_game) == ((3, 4), 5, 0)
    save(boards, path := tmp_path / "boards.txt")
    printed = command("compare", "fast", "--boards", path).out
    assert printed.startswith("5 games on the boards given, from (3, 4)")
    assert "takes no games" in command("compare", "fast", "--boards", path, "--games", 3).err


def test_a_contests_boards_take_their_symbols(command):
    given = "compare", "fast", "--json", "--symbols", "a=blank b=mine"
    found = json.loads(command(*given, "--boards", "-", stdin="aaaaa\naaaaa\naaaab").out)
    assert (found["results"]["fast"]["level"], found["results"]["fast"]["wins"]) == ("5x3/1", 1)
    assert "--symbols goes with --boards" in command(*given).err
    assert (
        "mbf"
        in command("compare", "fast", "--boards", "-", "--from", "mbf", stdin="..*").err.lower()
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"level": LEVEL}, "or else boards"),
        ({"boards": [[[0, 1]]], "seed": 0}, "takes no seed"),
        ({"boards": [[[0, 1]]], "first_click": (1, 0)}, "outside"),
        ({"boards": [[[0, 1]], [[1, 1]]]}, "mask 1 is all mines"),
        ({"boards": [[0, 1]]}, "3 dimensions"),
        ({"boards": np.zeros((0, 2, 2))}, "no boards"),
        ({"boards": []}, "no boards"),
        ({"boards": iter([Board([[0, 1]]), Board([[0]])])}, "one size"),
        ({"boards": [Board([[0, 0]], (0, 0)), Board([[0, 0]], (0, 1))]}, "first clicks"),
    ],
)
def test_bad_boards(arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        compare({"f": "fast"}, **arguments)


def spin(position):
    while True:
        try:  # noqa: SIM105
            sum(range(1000))
        except Exception:
            pass


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        pytest.param(bots.sleepy, "hung", marks=posix),
        pytest.param(spin, "hung", marks=posix),
        (lambda position: (0, 0), "stalled"),
        (lambda position: [], "stalled"),
        (lambda position: None, "babbled"),
        (bots.lost, "babbled"),
        pytest.param(BatchBot(bots.sleepy), "hung", marks=posix),
        (BatchBot(lambda positions: 1 / 0), "raised"),
        (BatchBot(lambda positions: [0] * len(positions)), "stalled"),
        (BatchBot(lambda positions: [1, 2, 3]), "babbled"),
    ],
)
def test_functions_that_forfeit(bot, reason):
    assert alone(bot, timeout=0.05 if reason == "hung" else 10).forfeit_reasons == {reason: 2}


def test_a_late_move_forfeits_where_it_cannot_be_cut_short():
    with ThreadPoolExecutor(1) as pool:
        result = alone(lambda position: time.sleep(0.03) or (5, 5), timeout=0.01, executor=pool)
    assert result.forfeit_reasons == {"hung": 2}


@posix
def test_the_timer_is_given_back():
    handler, (left, _) = signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)
    alone(bots.reckless)
    assert signal.getsignal(signal.SIGALRM) is handler
    assert signal.getitimer(signal.ITIMER_REAL)[0] == pytest.approx(left, abs=5)


@once
def test_a_hosted_functions_wrong_move_is_named():
    assert "(-1, 0) is outside" in alone("tests.bots:lost").forfeit_examples["babbled"]


def answering(reply):
    return GREET + f"for line in sys.stdin: n = json.loads(line)['id']; print(json.dumps({reply}))"


@once
@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("", "died"),
        (GREET, "died"),
        (GREET + "input(); os.close(1); time.sleep(600)", "died"),
        (GREET + "time.sleep(600)", "hung"),
        (GREET + "print('{', end=''); time.sleep(600)", "hung"),
        ("print('Welcome!')\n" + GREET, "babbled"),
        (GREET + "while True: print('x' * 999, end='')", "babbled"),
        (GREET + "while True: os.write(1, b'\\xff\\xfe\\xfd\\n')", "babbled"),
        (GREET + "print('[' * 50000); input()", "babbled"),
        (GREET + """input(); print('{"id": 1, "open": [[1, 1]]} {}'); input()""", "babbled"),
        (answering("{'id': n, 'open': [[True, 1]]}"), "babbled"),
        (answering("[[1, 1]]"), "babbled"),
        (answering("{'id': n}"), "babbled"),
        (answering("{'id': n - 1, 'open': [[1, 1]]}"), "babbled"),
        (answering("{'id': n, 'open': [[-1, 1]]}"), "babbled"),
        (answering("{'id': n, 'open': [[1.5, 1]]}"), "babbled"),
        (answering("{'id': n, 'open': [[0, 0]]}"), "stalled"),
        (answering("{'id': n, 'error': 'stuck'}"), "raised"),
    ],
)
def test_programs_that_forfeit(code, reason, either_way_of_waiting):
    result = alone(program(code), timeout=0.1 if reason == "hung" else 10)
    assert (result.forfeit_reasons, result.wins) == ({reason: 2}, 0)


def test_a_program_that_never_greets_or_never_reads(either_way_of_waiting):
    assert alone(program("time.sleep(600)", startup=0.1), 1).forfeit_reasons == {"hung": 1}
    deaf = program(GREET + "time.sleep(600)")  # This position overfills a pipe.
    assert alone(deaf, 1, "300x300/50000", timeout=0.1).forfeit_reasons == {"hung": 1}


def test_version_1_of_the_protocol(tmp_path, either_way_of_waiting):
    """The sample's odd lines are what the arena sends, and its even lines the replies."""
    sample = DATA / "protocol-v1.jsonl"
    lines, heard = sample.read_text().splitlines(), tmp_path / "heard"
    code = (
        f"heard = []\nfor reply in {lines[1::2]!r}: heard.append(input()); print(reply)\n"
        f"open({str(heard)!r}, 'w').write('\\n'.join([*heard, sys.stdin.read()]))"
    )
    result = alone(program(code), 2, "4x2/2", record=True)
    assert (result.won.tolist(), result.forfeits) == ([True, False], 0)
    sent = heard.read_text().splitlines()
    assert sent == lines[::2]
    assert json.loads(sent[1])["cells"] == Game("4x2/2", (0, 0), seed=1).cells.tolist()


@once
def test_a_long_request_and_a_reply_in_pieces(either_way_of_waiting):
    code = GREET + (
        "cells = json.loads(input())['cells']; assert len(cells) == len(cells[-1]) == 300\n"
        "os.write(1, b'\\xef\\xbb\\xbf {\"id\": 1, '); time.sleep(0.05)\n"
        "print('\"error\": \"read\"}', end='\\r\\n')"
    )
    assert alone(program(code), 1, "300x300/50000").forfeit_examples == {"raised": "board 0: read"}


def parent_of_a_sleeper(pids):
    return (
        "import subprocess\n"
        "child = subprocess.Popen(['sleep', '600'], stdout=subprocess.DEVNULL)\n"
        f"print(os.getpid(), child.pid, file=open({str(pids)!r}, 'a'), flush=True)\n"
    )


@posix
@pytest.mark.parametrize("rest", ["", GREET + "time.sleep(600)", answering("{'id':n,'open':[]}")])
def test_no_process_is_left(tmp_path, rest):
    alone(program(parent_of_a_sleeper(tmp_path / "pids") + rest), 1, timeout=0.1)
    pids = (tmp_path / "pids").read_text().split()
    assert pids
    assert not any(map(is_running, pids))


@once
@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_prints_the_finished_games_and_leaves_no_process(tmp_path, name):
    code = parent_of_a_sleeper(tmp_path / "pids") + GREET
    code += (
        "while (request := json.loads(input()))['game'] < 3:\n"
        "    print(json.dumps({'id': request['id'], 'open': []}))\n"
        f"os.kill(os.getppid(), {getattr(signal, name).value}); sys.stdin.read()"
    )
    words = ["compare", "fast", f"bot={program(code)}", "--level", "9x9/60", "--json"]
    done = subprocess.run([sys.executable, "-m", "deminer", *words], capture_output=True, text=True)
    results = json.loads(done.stdout)["results"]
    assert done.returncode == 130
    assert 1 <= results["fast"]["games"] == results["bot"]["forfeits"] <= 3
    assert not any(map(is_running, (tmp_path / "pids").read_text().split()))


def test_ctrl_c_gives_the_games_that_all_have_played():
    def progress(done, total):
        if done >= 5:
            raise KeyboardInterrupt

    entrants = {"fast": "fast", "careful": bots.careful}
    with pytest.raises(Interrupted) as caught:
        compare(entrants, LEVEL, 10**15, seed=1, progress=progress)
    partial = caught.value.result
    whole = compare(entrants, LEVEL, partial.results["fast"].games, seed=1)
    for name in entrants:
        assert partial.results[name].interval == whole.results[name].interval
    assert partial.difference(*entrants) == whole.difference(*entrants)


@pytest.mark.parametrize(
    ("entrants", "cause"),
    [
        ({}, "dict"),
        (["fast"], "dict"),
        ({1: "fast"}, "dict"),
        ({"a": 3}, "bot 'a': expected"),
        ({"a": "quick"}, "'quick'"),
        ({"a": "tests.bots:absent"}, "cannot load tests.bots:absent: AttributeError"),
        ({"a": ExternalBot("./no-such-bot --flag")}, "no program './no-such-bot'"),
        ({"a": program("input(); print('{\"protocol\": 2}')")}, "protocol 2, not 1"),
    ],
)
def test_bad_bots(entrants, cause):
    with pytest.raises(InvalidInput, match=cause):
        compare(entrants, LEVEL, 1)


@pytest.mark.parametrize("command", ["", '"open', [], [3], 3, "a\0b"])
def test_bad_commands(command):
    with pytest.raises(InvalidInput, match="command"):
        ExternalBot(command)


@once
def test_names_stay_text():
    names = ["=SUM(A1)", "\x1b[2J", r"_$\frac$"]
    contest = compare(dict.fromkeys(names, "fast"), LEVEL, 3)
    rows = list(csv.DictReader(io.StringIO(report.to_csv(contest))))
    assert [row["bot"] for row in rows] == ["'=SUM(A1)", r"\x1b[2J", names[2]]
    assert report.table(contest).replace("\n", "").isprintable()
    figure = report.plot(contest)
    figure.savefig(io.BytesIO(), format="svg")
    assert figure.legends[0].get_texts()[2].get_text() == names[2]


@once
def test_the_command(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("def play(position):\n    return []\n")
    words = ("compare", "idle=mine:play", "fast", "fast", "--level", "9x9/20", "--games", 20)
    fast = simulate("9x9/20", 20, strategy="fast", start="opening", seed=4)
    words += ("--start", "opening", "--seed", 4)
    status, out, err = command(*words, "--json", "--csv", "out.csv", "--plot", "out.PNG")
    printed = json.loads(out)
    assert (status, printed["ranking"]) == (0, ["fast", "fast (2)", "idle"])
    assert printed["results"]["fast"]["wins"] == fast.wins
    assert printed["results"]["idle"]["forfeit_reasons"] == {"stalled": 20}
    assert printed["difference"]["idle"]["value"] == -fast.win_rate
    assert err == "idle stalled in 20 games, first on board 0: the bot's move [] opens no cell\n"
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [(row["bot"], row["forfeits"]) for row in rows][::2] == [("fast", "0"), ("idle", "20")]
    assert (tmp_path / "out.PNG").read_bytes().startswith(b"\x89PNG")

    words = (words[0], *words[2:])
    leader = command(*words).out.splitlines()[3]
    assert leader.split()[:3] == ["fast", str(fast.wins), f"{fast.win_rate:.2%}"]
    assert command(*words, "--csv", "-").out.splitlines()[1].startswith(f"fast,20,{fast.wins},")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "BOT"),
        (["fsat"], "not a strategy"),
        (["a="], "not a command"),
        (["fast", "--timeout", "nan"], "timeout"),
        (["fast", "--plot", "plot.txt"], "suffix"),
        (["fast", "--csv", "no/such/folder.csv"], "cannot write"),
        (["fast", "--csv", "-", "--json"], "standard output"),
    ],
)
def test_the_command_refuses_before_it_plays(command, words, cause):
    status, out, err = command("compare", *words, "--games", 10**15)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
