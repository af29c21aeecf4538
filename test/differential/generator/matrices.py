"""Random matrices for operators, with each structure that the compiler looks for."""

import math

import numpy as np


def random_factor(random, rows, columns):
    numbers = np.random.default_rng(random.getrandbits(32))
    matrix = numbers.uniform(-1, 1, (rows, columns)).round(2)
    forms = [
        *[matrix] * 3,
        matrix * (numbers.random(matrix.shape) < random.choice([0.05, 0.3])),
        matrix + matrix[::-1, ::-1],
        matrix - matrix[::-1, ::-1],
        matrix.round(),
        np.eye(rows, columns),
        np.eye(rows, columns)[numbers.permutation(rows)],
        np.outer(matrix[:, 0], matrix[0]),
    ]
    return str((random.choice(forms).round(4) + 0).tolist())


def random_matrix(random, rows, columns):
    """Takes the extents of the points on either side."""
    if random.random() < 0.2:
        return f"transpose({random_matrix(random, columns, rows)})"
    if random.random() < 0.3:
        return random_factor(random, math.prod(rows), math.prod(columns))
    count = max(len(rows), len(columns))
    pairs = zip(*((*extents, *[1] * count)[:count] for extents in (rows, columns)), strict=True)
    factors = [random_factor(random, *pair) for pair in pairs]
    if count == 1:
        return factors[0]
    return f"kron({', '.join(factors)})" + " * 2" * (random.random() < 0.3)  # which hides the factors
