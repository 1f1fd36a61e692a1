/* Stands in for libFuzzer in `make check`: runs a target on each file that is named. */
#include "fuzz.h"

int main(int argc, char **argv)
{
	static uint8_t input[1 << 16];

	for (int i = 1; i < argc; i++) {
		FILE *file = fopen(argv[i], "rb");

		REQUIRE(file);
		LLVMFuzzerTestOneInput(input, fread(input, 1, sizeof(input), file));
		REQUIRE(feof(file) && fclose(file) == 0);
	}
	return 0;
}
