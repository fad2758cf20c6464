/* The fewest queens that attack each other nowhere and hold or attack every cell of an n×n torus (OEIS A279404).
 * A second opinion on gridproof's terms, with which it shares no code.
 *
 *     gcc -O3 -march=native torus-queens.c -o torus-queens && ./torus-queens 19
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SIDE = 25, MOST_CELLS = MOST_SIDE * MOST_SIDE, WORDS = (MOST_CELLS + 63) / 64 };

typedef struct { uint64_t word[WORDS]; } Cells;

static int n;
/* For each cell: those that a queen on it holds or attacks, and those on which no other may then stand. */
static Cells covered[MOST_CELLS], barred[MOST_CELLS];

static int cell(int row, int col) { return (row % n + n) % n * n + (col % n + n) % n; }
static int has(const Cells *set, int at) { return set->word[at / 64] >> at % 64 & 1; }
static void add(Cells *set, int at) { set->word[at / 64] |= 1ull << at % 64; }
static void drop(Cells *set, int at) { set->word[at / 64] &= ~(1ull << at % 64); }

static Cells without(Cells set, const Cells *other) {
    for (int w = 0; w < WORDS; w++) set.word[w] &= ~other->word[w];
    return set;
}

static int in_both(const Cells *one, const Cells *other) {
    int count = 0;
    for (int w = 0; w < WORDS; w++) count += __builtin_popcountll(one->word[w] & other->word[w]);
    return count;
}

/* Whether at most `left` queens on `allowed` cells cover the `open` ones. */
static int can_cover(Cells open, Cells allowed, int left) {
    int needed = in_both(&open, &open), count = 0;
    if (needed == 0 || left == 0) return needed == 0;
    int cells[MOST_CELLS], gains[MOST_CELLS], order[MOST_CELLS], place[4 * MOST_SIDE + 2] = {0};
    for (int w = 0; w < WORDS; w++)
        for (uint64_t bits = allowed.word[w]; bits; bits &= bits - 1, count++) {
            cells[count] = 64 * w + __builtin_ctzll(bits);
            gains[count] = in_both(&open, &covered[cells[count]]);
            place[4 * n - gains[count] + 1]++;
        }
    for (int loss = 0; loss < 4 * n; loss++) place[loss + 1] += place[loss];
    for (int at = 0; at < count; at++) order[place[4 * n - gains[at]]++] = at;
    /* `reach[k]` is what the k strongest cover at most. */
    int reach[MOST_CELLS + MOST_SIDE + 1], leaders = 0;
    reach[0] = 0;
    for (int rank = 0; rank < count + left; rank++) reach[rank + 1] = reach[rank] + (rank < count ? gains[order[rank]] : 0);
    while (leaders < count && reach[leaders + left] - reach[leaders] >= needed) leaders++;
    if (leaders == 0) return 0;
    while (count > left && reach[left - 1] + gains[order[count - 1]] < needed) drop(&allowed, cells[order[--count]]);
    /* One of the leaders is taken, and so is one that covers any open cell. The fewest of these are tried. */
    Cells tried = {0};
    for (int rank = 0; rank < leaders; rank++) add(&tried, cells[order[rank]]);
    for (int w = 0, fewest = leaders; w < WORDS; w++)
        for (uint64_t bits = open.word[w]; bits && fewest > 2; bits &= bits - 1) {
            const Cells *coverers = &covered[64 * w + __builtin_ctzll(bits)];
            int ways = in_both(&allowed, coverers);
            if (ways < fewest) fewest = ways, tried = *coverers;
        }
    for (int rank = 0; rank < count; rank++) {
        int queen = cells[order[rank]];
        if (!has(&tried, queen)) continue;
        if (can_cover(without(open, &covered[queen]), without(allowed, &barred[queen]), left - 1)) return 1;
        drop(&allowed, queen);
    }
    return 0;
}

static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

/* Bars all pairs of queens that differ by this step, turned, reflected or multiplied by a unit. */
static void bar_step(int down, int right) {
    for (int unit = 1; unit < n; unit++)
        for (int sign = -1; sign <= 1 && gcd(unit, n) == 1; sign += 2)
            for (int at = 0; at < n * n; at++) {
                add(&barred[at], cell(at / n + unit * down, at % n + sign * unit * right));
                add(&barred[at], cell(at / n + unit * right, at % n + sign * unit * down));
            }
}

/* Any pair of queens can be shifted so that one is in the corner. A step that has no solution there has none anywhere. */
static int is_enough(int queens) {
    Cells all = {0};
    for (int at = 0; at < n * n; at++) add(&all, at), barred[at] = covered[at];
    Cells open = without(all, &covered[0]);
    if (queens == 1) return can_cover(open, open, 0);
    for (int second = 0; second < n * n; second++) {
        if (has(&barred[0], second)) continue;
        Cells allowed = without(without(all, &barred[0]), &barred[second]);
        if (can_cover(without(open, &covered[second]), allowed, queens - 2)) return 1;
        bar_step(second / n, second % n);
    }
    return 0;
}

int main(int count, char **arguments) {
    if (count != 2 || (n = atoi(arguments[1])) < 1 || n > MOST_SIDE) {
        fprintf(stderr, "give a side from 1 to %d\n", MOST_SIDE);
        return 2;
    }
    for (int at = 0; at < n * n; at++)
        for (int step = 0; step < n; step++) {
            int row = at / n, col = at % n;
            add(&covered[at], cell(row, col + step)), add(&covered[at], cell(row + step, col));
            add(&covered[at], cell(row + step, col + step)), add(&covered[at], cell(row + step, col - step));
        }
    int queens = 1;
    while (!is_enough(queens)) queens++;
    printf("%d %d\n", n, queens);
}
