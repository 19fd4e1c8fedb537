#include "util/median.h"

#include <stdlib.h>

int gf_compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double gf_median(double *values, size_t count)
{
    if (count == 0)
        return 0;
    qsort(values, count, sizeof(*values), gf_compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
