# The fitted networks, laid out for the search. They never change, so threads may share them.

from deminer._kernel.core.guessing.network cimport Networks


cdef class Weights:
    cdef void* memory
    cdef Networks* networks
