"""The compiled searches.

An arc is one sound of three states, each of which may repeat. The middle one may be left out, so that a phone lasts
20 ms at least, except in a pause or in unscripted speech.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.sounds import ANY_SPEECH, SILENCE, STATES_PER_PHONE
from legato.acoustics.spectra import Matrix
from legato.runtime.compilation import compiled

Indices = NDArray[np.int32]
Unsigned = NDArray[np.uint32]
"""Numba need not test whether such an index counts from the end."""
CostArray = NDArray[np.float64]

HASTE = 3.0
"""The cost of leaving out a middle state."""
NEVER = -1e30
FIRST_HISTORY = 1 << 16


class Graph(NamedTuple):
    """Arcs take time, and jumps do not. Both are sorted by their source node, and neither leads backwards."""

    first_arc: Unsigned
    """For each node, and one past the last."""
    sound: Unsigned
    target: Unsigned
    cost: CostArray
    first_jump: Unsigned
    jump_target: Unsigned
    jump_cost: CostArray
    final_cost: CostArray
    """For each node; infinite where a path may not end."""


@compiled
def best_path(scores: Matrix, graph: Graph, beam: float) -> tuple[Indices, float]:
    """Rows of (arc, end frame) for the best path from node 0, and its score; no rows where there is no path.

    Only the band of nodes within `beam` of the best is visited, and only the history that a live path needs is kept,
    so time and memory grow in line with the recording.
    """
    first_arc, arc_sound, arc_target, arc_cost, first_jump, jump_target, jump_cost, final_cost = graph
    nodes = len(final_cost)
    at_node, node_past, node_arc = np.full(nodes, NEVER), np.full(nodes, -1, np.int32), np.full(nodes, -1, np.int32)
    in_state = np.full((len(arc_sound), STATES_PER_PHONE), NEVER)
    state_past = np.full((len(arc_sound), STATES_PER_PHONE), -1, np.int32)
    history, used = np.empty((FIRST_HISTORY, 3), np.int32), 0
    at_node[0], low, high, floor = 0.0, 0, 0, max(-beam, NEVER / 2)

    for frame in range(len(scores) + 1):
        if used + high - low >= len(history):
            arcs = slice(first_arc[low], first_arc[high + 1])
            history, used = _forget(history[:used], state_past[arcs].ravel(), node_past[low : high + 1])
        for node in range(low, high + 1):
            if at_node[node] > floor and node_arc[node] >= 0:
                history[used, 0], history[used, 1], history[used, 2] = node_arc[node], frame, node_past[node]
                node_past[node] = used
                used += 1
        node = low
        while node <= high:
            if at_node[node] > floor:
                for jump in range(first_jump[node], first_jump[node + 1]):
                    to, score = jump_target[jump], at_node[node] - jump_cost[jump]
                    if score > max(at_node[to], floor):
                        at_node[to], node_past[to], high = score, node_past[node], max(high, to)
            node += 1
        if frame == len(scores):
            break

        best, new_low, new_high = NEVER, high, low
        # Backwards, so that an arc's exit lands on a node whose entry for this frame has been read.
        for node in range(high, low - 1, -1):
            entry, entry_past = at_node[node], node_past[node]
            at_node[node], node_past[node], node_arc[node] = NEVER, -1, -1
            for arc in range(first_arc[node], first_arc[node + 1]):
                first, middle, last = in_state[arc, 0], in_state[arc, 1], in_state[arc, 2]
                if max(entry, first, middle, last) <= floor:
                    if max(first, middle, last) > NEVER:
                        in_state[arc], state_past[arc] = NEVER, -1
                    continue
                sound, to = arc_sound[arc], arc_target[arc]
                first_past, middle_past, last_past = state_past[arc, 0], state_past[arc, 1], state_past[arc, 2]
                hasty = first - HASTE if sound != SILENCE and sound != ANY_SPEECH else -np.inf
                entering = entry - arc_cost[arc] if entry > floor else -np.inf
                last, last_past = _better(last, last_past, middle, middle_past)
                last, last_past = _better(last, last_past, hasty, first_past)
                middle, middle_past = _better(middle, middle_past, first, first_past)
                first, first_past = _better(first, first_past, entering, entry_past)
                first += scores[frame, STATES_PER_PHONE * sound]
                middle += scores[frame, STATES_PER_PHONE * sound + 1]
                last += scores[frame, STATES_PER_PHONE * sound + 2]
                in_state[arc, 0], in_state[arc, 1], in_state[arc, 2] = first, middle, last
                state_past[arc, 0], state_past[arc, 1], state_past[arc, 2] = first_past, middle_past, last_past
                if last > at_node[to]:
                    at_node[to], node_past[to], node_arc[to] = last, last_past, arc
                best, new_low, new_high = max(best, first, middle, last), node, max(new_high, to)
        low, high, floor = new_low, new_high, max(best - beam, NEVER / 2)

    end, total = -1, NEVER / 2
    for node in range(low, high + 1):
        if at_node[node] > floor and at_node[node] - final_cost[node] > total:
            end, total = node_past[node], at_node[node] - final_cost[node]
    return _trace(history, end), total


@compiled
def _better(score: float, past: int, other: float, other_past: int) -> tuple[float, int]:
    """The first, in a tie. Written so that it compiles without a branch, which the processor could not predict."""
    return max(score, other), other_past if other > score else past


@compiled
def _forget(history: Indices, state_past: Indices, node_past: Indices) -> tuple[Indices, int]:
    """Drop the history that no live path leads back to, and renumber the rest in place."""
    # One more than the history, so that -1, the start of a path, is renumbered to itself.
    renumbered = np.full(len(history) + 1, -1, np.int32)
    live = np.zeros(len(history) + 1, np.bool_)
    for pasts in (state_past, node_past):
        for i in range(len(pasts)):
            live[pasts[i]] = True
    used = 0
    for row in range(len(history) - 1, -1, -1):
        if live[row]:
            live[history[row, 2]] = True
            used += 1
    kept, to = np.empty((max(FIRST_HISTORY, 2 * (used + len(node_past))), 3), np.int32), 0
    for row in range(len(history)):
        if live[row]:
            kept[to, 0], kept[to, 1], kept[to, 2] = history[row, 0], history[row, 1], renumbered[history[row, 2]]
            renumbered[row] = to
            to += 1
    for pasts in (state_past, node_past):
        for i in range(len(pasts)):
            pasts[i] = renumbered[pasts[i]]
    return kept, used


@compiled
def _trace(history: Indices, end: int) -> Indices:
    steps, row = 0, end
    while row >= 0:
        steps, row = steps + 1, history[row, 2]
    path = np.empty((steps, 2), np.int32)
    for step in range(steps - 1, -1, -1):
        path[step, 0], path[step, 1], end = history[end, 0], history[end, 1], history[end, 2]
    return path


@compiled
def all_paths(scores: Matrix, sounds: Indices) -> float:
    """The summed probability of every way to say the sounds in these frames, by the forward algorithm."""
    alpha = np.zeros(STATES_PER_PHONE * len(sounds))
    total = 0.0
    for frame in range(len(scores)):
        mass = 1e-300
        for state in range(len(alpha) - 1, -1, -1):
            sound, hmm_state = sounds[state // STATES_PER_PHONE], state % STATES_PER_PHONE
            reached = alpha[state] + (alpha[state - 1] if state else 1.0 * (frame == 0))
            if hmm_state == 2 and sound != SILENCE and sound != ANY_SPEECH:
                reached += alpha[state - 2] * np.exp(-HASTE)
            alpha[state] = reached * np.exp(scores[frame, STATES_PER_PHONE * sound + hmm_state])
            mass += alpha[state]
        for state in range(len(alpha)):
            alpha[state] /= mass
        total += np.log(mass)
    return total + np.log(alpha[-1]) if alpha[-1] > 0 else NEVER
