/* The cache keeps within its budget. */
#include "base/cache.h"
#include "models/linear.h"
#include "tests/support/support.h"

static void put(OwCache *cache, const char *name, size_t bytes)
{
    int *value = ow_refcounted_new(sizeof(int), NULL);
    ow_cache_put(cache, NULL, ow_cache_key(name), value, bytes);
    ow_unref(value);
}

static bool has(OwCache *cache, const char *name)
{
    int *value = ow_cache_get(cache, NULL, ow_cache_key(name));
    if (value)
        ow_unref(value);
    return value != NULL;
}

static void large_values_count_in_full(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwCache) cache = ow_cache_new(100);
    put(cache, "first", 60);
    put(cache, "second", 60);
    assert_false(has(cache, "first"));
    assert_true(has(cache, "second"));
}

static void a_value_past_the_budget_displaces_nothing(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwCache) cache = ow_cache_new(100);
    put(cache, "small", 1);
    put(cache, "giant", 101);
    assert_false(has(cache, "giant"));
    assert_true(has(cache, "small"));
}

static void the_least_recently_used_goes_first(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwCache) cache = ow_cache_new(100);
    put(cache, "used", 40);
    put(cache, "idle", 40);
    assert_true(has(cache, "used"));
    put(cache, "new", 40);
    assert_true(has(cache, "used"));
    assert_false(has(cache, "idle"));
}

static void a_dense_network_counts_its_strips(G_GNUC_UNUSED void **state)
{
    enum { NODES = OW_STRIP_WIDTH + 1, DEGREE = 128 };
    g_autoptr(OwSparse) matrix = ow_sparse_new(NODES, NODES, (size_t)NODES * DEGREE, false);
    for (uint32_t entry = 0; entry < NODES * DEGREE; entry++) {
        matrix->column[entry] = entry % DEGREE;
        matrix->start[entry / DEGREE + 1] = entry + 1;
    }
    g_autoptr(OwPackedNetwork) packed = ow_packed_network_new(matrix);
    assert_non_null(packed->strips);
    assert_true(packed->bytes > (size_t)NODES * DEGREE * (sizeof(uint32_t) + sizeof(uint16_t)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_values_count_in_full),
        cmocka_unit_test(a_value_past_the_budget_displaces_nothing),
        cmocka_unit_test(the_least_recently_used_goes_first),
        cmocka_unit_test(a_dense_network_counts_its_strips),
    };
    return RUN_TESTS(tests);
}
