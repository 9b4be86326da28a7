"""Whatever the manual names is there: its links, Python names, parameters and options."""

import inspect
import pkgutil
import re
import typing
from collections import defaultdict
from functools import cache

import pytest

import deminer
from tests import ROOT
from tests.apps.gym.extras import need_sb3
from tests.package.manual import PAGES, shell_examples, spans

pytestmark = pytest.mark.native  # The fallback has no deminer.capi.
each_page = pytest.mark.parametrize("page", PAGES)

CALL = re.compile(r"[\w.]+\(.*\)")
OPTION = re.compile(r"(?<![^ \[])--?[a-z][a-z-]*")
TOOL = re.compile(r"python (?:-m )?((?:bench|tools)[./][\w.]*\w)")
DASKS_OPTIONS = " --nworkers --nthreads"
# These are Python's, Stable-Baselines3's, the reader's own, or only for C.
FOREIGN_CALLS = {"print", "randbits", "get_attr", "progress", "import_deminer"}


@each_page
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@each_page
def test_paths_in_the_clone(page):
    path = re.compile(r"(src|tests|tools|bench|examples|docs)/[\w./-]*")
    paths = filter(path.fullmatch, spans(PAGES[page]))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_public_function_is_in_the_manual():
    manual = "".join(PAGES.values())
    functions = [name for name in deminer.__all__ if name.islower() and name[0] != "_"]
    assert [name for name in functions if not re.search(rf"`{name}\b", manual)] == []


@pytest.mark.parametrize(
    "name", sorted(set(re.findall(r"\bdeminer(?:\.\w\w+)+", "".join(PAGES.values()))))
)
def test_a_dotted_name(name):
    if name.startswith("deminer.sb3"):
        need_sb3()
    pkgutil.resolve_name(name)


def members(kind):
    """A class's public names, with the fields that only an instance has."""
    fields = (name for base in kind.__mro__ for name in inspect.get_annotations(base))
    return {name for name in (*dir(kind), *fields) if name[0] != "_"}


@cache
def public():
    """By its last name, all that a user can reach: in a public module, or in a class of one."""
    found = defaultdict(list)

    def visit(module):
        for name in getattr(module, "__all__", vars(module)):
            found[name].append(thing := getattr(module, name))
            for member in members(thing) if inspect.isclass(thing) else ():
                found[member].append(getattr(thing, member, None))
        for inner in pkgutil.iter_modules(getattr(module, "__path__", [])):
            if inner.name[0] != "_" and inner.name != "sb3":
                visit(pkgutil.resolve_name(f"{module.__name__}.{inner.name}"))

    pytest.importorskip("gymnasium")
    visit(deminer)
    return found


def parameters(function):
    found = inspect.signature(function).parameters
    return {name: parameter for name, parameter in found.items() if name != "self"}


def takes(function, arguments):
    """Whether it takes those keywords. With a bare `*` they are its signature, defaults and all."""
    real = parameters(function)
    if "*," not in arguments:
        return set(re.findall(r"(\w+)=", arguments)) <= set(real)
    shown = parameters(eval(f"lambda {arguments}: None"))
    return all(
        name in real and each.default in (each.empty, real[name].default)
        for name, each in shown.items()
    )


@each_page
def test_calls_and_signatures(page):
    in_c = pkgutil.resolve_name("deminer.capi").__pyx_capi__
    for span in filter(CALL.fullmatch, spans(PAGES[page])):
        path, _, arguments = span[:-1].partition("(")
        name = path.rpartition(".")[2]
        if name not in FOREIGN_CALLS and name not in in_c:
            assert any(takes(function, arguments) for function in callables(path)), span


def callables(path):
    """What a name may stand for. After a class's name, as in `Board.parse`, only its own member."""
    *owner, name = path.split(".")[-2:]
    classes = [kind for each in owner for kind in public().get(each, []) if inspect.isclass(kind)]
    return filter(callable, [getattr(kind, name) for kind in classes] or public().get(name, []))


def test_a_keyword_must_be_named_by_the_function():
    assert not takes(lambda level, **options: None, "colour=1")
    assert set(callables("Board.parse")) == {deminer.Board.parse}


def names_of(owner):
    """What a class has, or what a function takes and its result has."""
    if inspect.isfunction(owner):
        return {*parameters(owner), *members(typing.get_type_hints(owner)["return"])}
    return set(vars(owner("cause"))) if issubclass(owner, Exception) else members(owner)


def test_every_name_on_the_page_of_the_api():
    """A table's row speaks of the class or the function that it starts with, if it does."""
    everywhere = {*deminer.__all__, "deminer", "None", "ValueError", "str"}
    for line in PAGES["docs/api.md"].splitlines():
        names = {found[1] for span in spans(line) if (found := re.match(r"(\w\w+)($|\()", span))}
        if owner := re.match(r"\| `(\w+)", line):
            names -= names_of(getattr(deminer, owner[1]))
        elif not line.startswith("|"):
            names -= {*public(), *parameters(deminer.simulate)}
        assert names <= everywhere, line


@pytest.fixture
def helps(command):
    names = re.findall(r"^  (\w+)  ", command("--help").out, re.MULTILINE)
    return {name: command(name, "--help").out for name in names}


def test_the_table_of_commands_has_them_all(helps):
    assert set(re.findall(r"^\| `(\w+)", PAGES["docs/commands.md"], re.MULTILINE)) == set(helps)


@each_page
def test_options(page, helps, command):
    """An option is its program's. Alone, it is some command's, or that of a tool on the page."""
    tools = map(source_of, TOOL.findall(PAGES[page]))
    any_help = "".join([command("--help").out, *helps.values(), *tools, DASKS_OPTIONS])
    for line in command_lines(page):
        first = line.removeprefix("deminer ").partition(" ")[0]
        if tool := TOOL.search(line):
            line, described = line[tool.end() :], source_of(tool[1])
        elif first in helps or re.match("deminer [a-z]", line):
            described = helps[first] + " --level" * ("LEVEL" in helps[first])
        elif line.startswith(("deminer ", "--")):
            described = any_help
        else:
            continue
        assert set(OPTION.findall(line)) <= set(OPTION.findall(described)), line


@each_page
def test_the_targets_of_make(page):
    rules = re.findall(r"^([\w -]+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
    shown = {line.split()[1] for line in command_lines(page) if line.startswith("make ")}
    assert shown <= set(" ".join(rules).split())


def command_lines(page):
    """Whatever may be one, in a block or in the prose, with no comment and no quoted argument."""
    lines = [part for example in shell_examples(page) for part in example.line.split(" | ")]
    return [re.sub(r' "[^"]*"| #.*', "", line) for line in lines + spans(PAGES[page])]


def source_of(tool):
    """Of a script, a module or a package that is run, whose options stand there in quotes."""
    path = ROOT / tool.removesuffix(".py").replace(".", "/")
    script = path / "__main__.py" if path.is_dir() else path.with_suffix(".py")
    return script.read_text("utf-8").replace('"', " ")
