from hypothesis import given
from hypothesis import strategies as st

from legato.lockstep import in_lockstep

MOST = 100


@given(st.lists(st.tuples(st.integers(0, 2 * MOST), st.integers(0, 5))))
def test_answers_keep_their_order_and_no_task_starts_once_enough_is_held(tasks):
    held = {}

    def task(number, size, steps):
        assert sum(held.values()) < MOST
        held[number] = size
        for step in range(steps):
            yield None if step else size
        del held[number]
        return number

    assert in_lockstep((task(number, *own) for number, own in enumerate(tasks)), MOST) == list(range(len(tasks)))
