"""The caller's side of `plain` and `extern`: arrays in the kernels' memory, and functions for them to call."""

import ctypes
import mmap
from ctypes import byref, c_double, c_int, c_size_t, c_void_p

import numpy as np
from interpreter.bounds import Arithmetic, exact


class HostMemory:
    """Each array ends where an unreadable page begins."""

    def __init__(self):
        self.kept = []

    def allocate(self, size):
        pages = mmap.mmap(-1, (size // mmap.PAGESIZE + 2) * mmap.PAGESIZE)
        self.kept.append(pages)
        end = ctypes.addressof(ctypes.c_char.from_buffer(pages)) + len(pages) - mmap.PAGESIZE
        assert ctypes.CDLL(None).mprotect(c_void_p(end), c_size_t(mmap.PAGESIZE), 0) == 0
        return c_void_p(end - size)

    def write(self, pointer, array):
        ctypes.memmove(pointer, array.tobytes(), array.nbytes)

    def read(self, pointer, shape, dtype):
        array = np.empty(shape, dtype)
        ctypes.memmove(array.ctypes.data, pointer, array.nbytes)
        return array.astype(float)


class DeviceMemory:
    """In the primary context, which libdg uses too."""

    def __init__(self):
        self.driver, context = ctypes.CDLL("libcuda.so.1"), c_void_p()
        assert self.driver.cuInit(0) == self.driver.cuDevicePrimaryCtxRetain(byref(context), 0) == 0
        assert self.driver.cuCtxSetCurrent(context) == 0

    def allocate(self, size):
        pointer = c_void_p()
        assert self.driver.cuMemAlloc_v2(byref(pointer), c_size_t(size or 1)) == 0
        return pointer

    def write(self, pointer, array):
        assert not array.size or self.driver.cuMemcpyHtoD_v2(pointer, array.tobytes(), c_size_t(array.nbytes)) == 0

    def read(self, pointer, shape, dtype):
        array = np.empty(shape, dtype)
        to = c_void_p(array.ctypes.data)
        assert not array.size or self.driver.cuMemcpyDtoH_v2(to, pointer, c_size_t(array.nbytes)) == 0
        return array.astype(float)


class Caller:
    """Its values are whole fields, and its arrays hold this rank's rows. So an extern works across the ranks."""

    def __init__(self, ranks, target, dtype):
        self.ranks, self.module, self.dtype, self.calls = ranks, ranks.module, dtype, 0
        self.memory = DeviceMemory() if target == "cuda" else HostMemory()
        self.functions = {name: self.function(extern) for name, extern in self.module.externs.items()}

    def shape(self, type):
        return self.module.site_of(type).size, type.components

    def rows(self, type):
        return self.ranks.rows(self.module.site_of(type))

    def storage(self, type):
        """Uniform values are always doubles on the host."""
        return (self.memory, self.dtype) if type.space else (HostMemory(), float)

    def read(self, type, pointer):
        memory, dtype = self.storage(type)
        return self.ranks.gathered(
            self.module.site_of(type), memory.read(pointer, (len(self.rows(type)), type.components), dtype)
        )

    def write(self, type, pointer, values):
        memory, dtype = self.storage(type)
        memory.write(pointer, values[self.rows(type)].astype(dtype))

    def array(self, type, values):
        pointer = self.memory.allocate(values[self.rows(type)].astype(self.dtype).nbytes)
        self.write(type, pointer, values)
        return pointer

    def function(self, extern):
        def run(_context, *arguments):
            self.calls += 1
            given = [(*each, argument) for each, argument in zip(extern.parameters, arguments, strict=True)]
            inputs = [
                exact(x if mode == "value" else self.read(type, c_void_p(x)))
                for mode, type, x in given
                if mode != "out"
            ]
            outputs = [(type, c_void_p(x)) for mode, type, x in given if mode == "out"]
            with np.errstate(all="ignore"):
                results = extern.results(
                    Arithmetic(self.dtype), self.calls, inputs, [self.shape(type) for type, _ in outputs]
                )
                for (type, pointer), result in zip(outputs, results, strict=True):
                    self.write(type, pointer, result.value)
            return 0

        types = [c_double if mode == "value" else c_void_p for mode, _ in extern.parameters]
        return ctypes.CFUNCTYPE(c_int, c_void_p, *types)(run)
