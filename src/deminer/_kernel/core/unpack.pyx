"""Unpacks event lists whose records vary in length. `pure/unpack.py` states the results.

A file's size is limited, so neither loop runs long enough to look for Ctrl-C.
"""

from libc.stdint cimport int16_t, int64_t, uint8_t


cdef enum:
    MOVE = 1


def rmv_events(const uint8_t[::1] data, int version, int64_t[:, ::1] out):
    cdef Py_ssize_t count = 0, at = 0, size = data.shape[0], length
    cdef int64_t time = 0, x = 0, y = 0
    cdef const uint8_t* record
    with nogil:
        while at < size:
            record = &data[at]
            length = rmv_length(record[0], version)
            if not length or at + length > size:
                break
            if 1 <= record[0] <= 7:
                time = record[1] << 16 | record[2] << 8 | record[3]
                x, y = signed_at(record + 5), signed_at(record + 7)
                put(&out[count, 0], time, record[0], x, y)
                count += 1
            elif record[0] == 28:
                time += record[1]
                x += (record[2] >> 4 ^ 8) - 8
                y += (record[2] & 15 ^ 8) - 8
                put(&out[count, 0], time, MOVE, x, y)
                count += 1
            at += length
    return count, at


def evf_events(const uint8_t[::1] data, int64_t[:, ::1] out):
    cdef Py_ssize_t count = 0, at = 0, size = data.shape[0], length
    cdef int64_t time = 0, x = 0, y = 0
    cdef const uint8_t* record
    with nogil:
        while at < size:
            record = &data[at]
            length = evf_length(record[0])
            while record[0] == 201 and at + length <= size and record[length - 1]:
                length += 1
            if not length or at + length > size:
                break
            time += record[1] << 8 | record[2] if record[0] == 255 else record[1]
            if record[0] <= 12:
                x += signed_at(record + 2)
                y += signed_at(record + 4)
                put(&out[count, 0], time, record[0], x, y)
                count += 1
            at += length
    return count, at


cdef inline int rmv_length(int code, int version) noexcept nogil:
    """The length of a record, or 0 if its code is unknown."""
    if 1 <= code <= 7:
        return 9
    if 9 <= code <= 14 or 18 <= code <= 27 or code == 28 and version != 1:
        return 3
    return 5 if code == 0 and version == 1 else 0


cdef inline int evf_length(int code) noexcept nogil:
    if 1 <= code <= 12:
        return 6
    if 81 <= code <= 83 or code == 99:
        return 2
    if 100 <= code <= 121:
        return 4
    return 12 if code == 200 else 5 if code == 201 else 3 if code == 255 else 0


cdef inline int16_t signed_at(const uint8_t* pair) noexcept nogil:
    return <int16_t>(pair[0] << 8 | pair[1])


cdef inline void put(int64_t* event, int64_t time, int kind, int64_t x, int64_t y) noexcept nogil:
    event[0], event[1], event[2], event[3] = time, kind, x, y
