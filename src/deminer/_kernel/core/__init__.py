"""The compiled back end. Each `.pxd` documents what its module offers to the others.

Where the pure twin has the same signatures, a stub only points at it, and a test compares them.
"""
