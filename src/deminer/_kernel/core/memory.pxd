# The memory of an argument, for calls so short that a typed memoryview would cost a good part.

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer


cdef inline void* memory_of(object owner, Py_ssize_t size, bint writable) except NULL:
    """Of bytes or a C-contiguous array. It is valid for as long as the caller holds `owner`."""
    cdef Py_buffer view
    PyObject_GetBuffer(owner, &view, PyBUF_WRITABLE if writable else PyBUF_SIMPLE)
    cdef void* memory = view.buf
    cdef bint fits = view.len == size
    PyBuffer_Release(&view)
    if not fits:
        raise ValueError("the buffer does not fill the board")
    return memory
