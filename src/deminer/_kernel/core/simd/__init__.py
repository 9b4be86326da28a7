"""The routines that use the vector units, and the choice of an instruction set for them."""
