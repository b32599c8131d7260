"""An exploration method of one's own: a bonus for actions that have seldom been tried in this state.

fusefang train bomberman --learner qlearning --exploration examples/count_based.py
"""

import numpy as np

BONUS = 30.0  # in points, for an action that has never been tried
MEMORY = np.zeros((16_384, 6), np.float32)  # states that share a row share their counts


def explore(q, state, memory):
    tries = memory[state % len(memory)]
    action = np.argmax(q + BONUS / np.sqrt(1 + tries))
    tries[action] += 1
    return action
