#include "propagate/eigenvalue.h"

#include <float.h>
#include <math.h>

enum { MOST_STEPS = 400, STEPS_PER_CHECK = 4 };
static const double SETTLED = 1e-10;

typedef struct {
    double diagonal[MOST_STEPS], beside[MOST_STEPS];
} Tridiagonal;

/* It is if value I - T is positive definite, which shows in the pivots of its factorisation. */
static bool is_above_all(const Tridiagonal *small, unsigned size, double value)
{
    double pivot = value - small->diagonal[0];
    for (unsigned i = 1; i < size && pivot > 0; i++)
        pivot = value - small->diagonal[i] - small->beside[i - 1] * small->beside[i - 1] / pivot;
    return pivot > 0;
}

static double largest_of(const Tridiagonal *small, unsigned size)
{
    double low = 0;
    double high = 0;
    for (unsigned i = 0; i < size; i++)
        high = MAX(high, small->diagonal[i] + small->beside[i] + (i > 0 ? small->beside[i - 1] : 0));
    for (unsigned bit = 0; bit < DBL_MANT_DIG; bit++) {
        double middle = (low + high) / 2;
        if (is_above_all(small, size, middle))
            high = middle;
        else
            low = middle;
    }
    return high;
}

/* Overwrites the vector before `present` with the one after it, and fills in one row of the small matrix. */
static void lanczos_step(const OwSparse *matrix, const double *present, double *other, Tridiagonal *small,
                         unsigned step)
{
    double back = step ? small->beside[step - 1] : 0;
    double along = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        double sum = -back * other[row];
        for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
            sum += ow_sparse_weight(matrix, entry) * present[matrix->column[entry]];
        other[row] = sum;
        along += sum * present[row];
    }
    double squares = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        other[row] -= along * present[row];
        squares += other[row] * other[row];
    }
    small->diagonal[step] = along;
    small->beside[step] = sqrt(squares);
    for (uint32_t row = 0; squares > 0 && row < matrix->rows; row++)
        other[row] /= small->beside[step];
}

double ow_largest_eigenvalue(const OwSparse *matrix)
{
    size_t rows = matrix->rows;
    g_autofree double *vectors = g_new0(double, 2 * rows + 1);
    for (size_t row = 0; row < rows; row++)
        vectors[row] = 1 / sqrt((double)rows);
    Tridiagonal small = {0};
    double largest = 0;
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        lanczos_step(matrix, vectors + step % 2 * rows, vectors + (step + 1) % 2 * rows, &small, step);
        bool exhausted = small.beside[step] <= SETTLED * small.diagonal[0];
        if (!exhausted && (step + 1) % STEPS_PER_CHECK != 0)
            continue;
        double before = largest;
        largest = largest_of(&small, step + 1);
        if (exhausted || largest - before <= SETTLED * largest)
            break;
    }
    return largest;
}
