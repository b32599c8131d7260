"""What the Bomberman thesis reports (its tables 5.2 and 5.3): means and standard errors over 20 simulations."""

THESIS = {
    "random-walk": {"win_rate": (0.08, 0.006), "points": (-336, 0.2)},
    "greedy": {"win_rate": (0.58, 0.033), "points": (-346, 1.1)},
    "epsilon-greedy": {"win_rate": (0.79, 0.014), "points": (3, 1.2)},
    "diminishing": {"win_rate": (0.86, 0.022), "points": (66, 1.1)},
    "error-driven": {"win_rate": (0.86, 0.026), "points": (32, 1.5)},
    "td-error": {"win_rate": (0.82, 0.027), "points": (55, 1.0)},
    "max-boltzmann": {"win_rate": (0.88, 0.015), "points": (96, 1.3)},
}
THESIS_BEST = "max-boltzmann"
