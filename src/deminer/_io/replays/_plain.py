"""Restates a game in the events that every format has: three buttons, and no question marks."""

from deminer._io.replays._recording import button_events, with_inserted
from deminer._io.replays._replay import Replay
from deminer._kernel import mouse
from deminer._kernel.mouse import Events

_CHORDS = (mouse.CHORDED, mouse.CHORDED_IN_VAIN)


def plain_events(replay: Replay) -> Events:
    """Events that make the same moves at the same times, with as many clicks of each kind."""
    events, effects = replay._events.copy(), replay._effects
    extras, unmarkings, right_held = [], [], False
    for index, kind in button_events(events):
        if kind in (mouse.RIGHT_DOWN, mouse.RIGHT_UP):
            right_held = kind == mouse.RIGHT_DOWN
        if kind == mouse.SHIFT_LEFT_DOWN:
            events[index, mouse.KIND] = mouse.LEFT_DOWN
        elif kind == mouse.LEFT_UP and effects[index] in _CHORDS and not right_held:
            extras += [(index, index, mouse.RIGHT_DOWN), (index + 1, index, mouse.RIGHT_UP)]
        elif effects[index] == mouse.UNMARKED:
            extras.append((index + 1, index, mouse.MOVE))
            unmarkings.append(index + len(extras) - 1)
    events = with_inserted(events, extras)
    # The click that takes a question mark away would now set a flag, so it goes off the board.
    events[unmarkings, mouse.X :] = -1
    return events.compress(events[:, mouse.KIND] != mouse.SWITCH_MARKS, axis=0)
