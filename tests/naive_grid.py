"""The rules, written in the most obvious way, to hold the engine to."""


def around(row, col, height, width):
    return [
        (r, c)
        for r in (row - 1, row, row + 1)
        for c in (col - 1, col, col + 1)
        if (r, c) != (row, col) and 0 <= r < height and 0 <= c < width
    ]


def count_neighbours(mask):
    height, width = len(mask), len(mask[0])
    return [
        [sum(bool(mask[r][c]) for r, c in around(row, col, height, width)) for col in range(width)]
        for row in range(height)
    ]


def reveal(board, row, col):
    """A LeetCode click on lists, by recursion."""
    if board[row][col] == "M":
        board[row][col] = "X"
    elif board[row][col] == "E":
        neighbours = around(row, col, len(board), len(board[0]))
        mines = sum(board[r][c] in "MX" for r, c in neighbours)
        board[row][col] = str(mines) if mines else "B"
        if not mines:
            for r, c in neighbours:
                reveal(board, r, c)
    return board
