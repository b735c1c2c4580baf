/* Numbers as clinical tables write them. */
#include "base/text.h"

#include "tests/support/support.h"

static double clinical_number(const char *text)
{
    double number = 0;
    assert_true(ow_parse_clinical_number(text, &number));
    return number;
}

static void only_a_strict_sign_moves_a_value_off_its_bound(G_GNUC_UNUSED void **state)
{
    assert_true(clinical_number("<18") < 18);
    assert_true(clinical_number(">89") > 89);
    assert_true(clinical_number("<=50") == 50);
    assert_true(clinical_number("=<50") == 50);
    assert_true(clinical_number("=50") == 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_strict_sign_moves_a_value_off_its_bound),
    };
    return RUN_TESTS(tests);
}
