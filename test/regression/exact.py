"""Least squares in rational arithmetic, by Gauss-Jordan elimination, so with no rounding until the end."""

import math
from fractions import Fraction


def least_squares(design, response):
    size = len(design[0])
    count = len(design)
    columns = list(zip(*design))

    def dot(a, b):
        return Fraction(sum(x * y for x, y in zip(a, b) if x and y))

    moments = [dot(column, response) for column in columns]
    rows = [
        [dot(column, other) for other in columns] + [Fraction(i == j) for j in range(size)] + [moments[i]]
        for i, column in enumerate(columns)
    ]
    for i in range(size):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j in range(size):
            if j != i and rows[j][i]:
                rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i])]

    estimates = [row[-1] for row in rows]
    unexplained = dot(response, response) - dot(estimates, moments)
    total = dot(response, response) - moments[0] ** 2 / count
    variance = unexplained / (count - size)
    return {
        "rows": count,
        "estimates": [float(value) for value in estimates],
        "standardErrors": [math.sqrt(variance * rows[i][size + i]) for i in range(size)],
        "rSquared": float(1 - unexplained / total),
        "adjustedRSquared": float(1 - variance / (total / (count - 1))),
        "residualStandardError": math.sqrt(variance),
        "f": float((total - unexplained) / (size - 1) / variance),
    }


def fit(columns):
    """The response comes first. Each column has its values as text, and its levels but the reference if it has any."""

    def numbers(column):
        return [Fraction(float(text) if column["isFloat"] else text) for text in column["values"]]

    terms = [[1] * len(columns[0]["values"])]
    for column in columns[1:]:
        if "levels" in column:
            terms += [[int(text == level) for text in column["values"]] for level in column["levels"]]
        else:
            terms.append(numbers(column))
    return least_squares(list(zip(*terms)), numbers(columns[0]))
