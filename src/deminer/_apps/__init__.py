"""The front ends: the commands, the pages, the terminal games and the learning environments."""
