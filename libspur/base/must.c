#include "base/must.h"

#include "base/log.h"

void must_fail(void)
{
	log_error("out of memory");
	abort();
}
