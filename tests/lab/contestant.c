/* Fire Net by brute force, with the fault that its argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char map[8][9];
static int size, is_greedy;

static int is_free(int row, int col) {
    for (int r = row; r >= 0 && map[r][col] != 'X'; r--)
        if (map[r][col] == 'B') return 0;
    for (int c = col; c >= 0 && map[row][c] != 'X'; c--)
        if (map[row][c] == 'B') return 0;
    return map[row][col] == '.';
}

static int most(int cell) {
    if (cell == size * size) return 0;
    int row = cell / size, col = cell % size, without = most(cell + 1);
    if (!is_free(row, col)) return without;
    map[row][col] = 'B';
    int with = 1 + most(cell + 1);
    map[row][col] = '.';
    return is_greedy || with > without ? with : without;
}

int main(int argc, char **argv) {
    const char *fault = argv[argc - 1];
    int best = 0;
    is_greedy = !strcmp(fault, "greedy");
    while (scanf("%d", &size) == 1 && size) {
        for (int row = 0; row < size; row++)
            if (scanf("%8s", map[row]) != 1) return 1;
        if (!strcmp(fault, "crash") && size >= 3) abort();
        if (!strcmp(fault, "hang") && map[0][0] == 'X') pause();
        if (strcmp(fault, "stale")) best = 0;
        int found = most(0);
        best = found > best ? found : best;
        printf("%d\n", best);
    }
    return 0;
}
