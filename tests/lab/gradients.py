import numpy as np


def finite_differences(f, array, h=1e-6):
    """The gradient of f(), which reads `array`."""
    gradient = np.zeros_like(array)
    for index in np.ndindex(array.shape):
        before = array[index]
        array[index] = before + h
        up = f()
        array[index] = before - h
        gradient[index] = (up - f()) / (2 * h)
        array[index] = before
    return gradient
