#include "model/spending.h"

#include <math.h>

#include "property.h"

static void spending_fades_as_the_exponential_does(void **state)
{
	static const uint32_t half_lives_s[] = { 1, 60, 7 * 86400, UINT32_MAX };
	static const time_t spans_s[] = { 0, 1, 59, 3600, 7 * 86400, 100LL * 365 * 86400 };

	ARRAY_FOREACH (half_life_s, half_lives_s) {
		SCOPED(spending) spending = { .half_life_s = *half_life_s };
		struct meter *meter = spending_edit_meter(&spending, "cpu");
		double lifetime_s = *half_life_s / M_LN2;

		meter->spent_s = 1000;
		meter->pace = 3;
		ARRAY_FOREACH (span_s, spans_s) {
			double faded = -expm1(-(double)*span_s / lifetime_s);
			double expected = 1000 * (1 - faded) + 3 * lifetime_s * faded;
			double got = spending_spent_s(&spending, "cpu", *span_s);

			if (!(fabs(got / expected - 1) < 1e-12))
				fail_msg("%lld s at a half-life of %u s: %.17g, not %.17g",
					 (long long)*span_s, *half_life_s, got, expected);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spending_fades_as_the_exponential_does),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
