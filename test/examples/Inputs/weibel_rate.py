"""Prints the growth rate that linear theory gives for examples/weibel, whose README has the equation."""

from math import erfc, exp, pi, sqrt

k, drift, thermal_speed = 1, 0.3, 0.1


def excess(rate):
    z = rate / (sqrt(2) * k * thermal_speed)
    return rate**2 + k**2 + 1 - (1 + (drift / thermal_speed) ** 2) * (1 - sqrt(pi) * z * exp(z * z) * erfc(z))


low, high = 0.0, 1.0
while high - low > 1e-12:
    middle = (low + high) / 2
    low, high = (low, middle) if excess(middle) > 0 else (middle, high)
print(low)
