/* Unsigned integers whose size only a table knows. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* A member of this width may be a double. */
typedef uint64_t __attribute__((may_alias)) wide_bits;

static inline uint64_t integer_read(const void *member, size_t size)
{
	switch (size) {
	case sizeof(uint8_t):
		return *(const uint8_t *)member;
	case sizeof(uint16_t):
		return *(const uint16_t *)member;
	case sizeof(uint32_t):
		return *(const uint32_t *)member;
	default:
		return *(const wide_bits *)member;
	}
}

static inline void integer_write(void *member, size_t size, uint64_t number)
{
	switch (size) {
	case sizeof(uint8_t):
		*(uint8_t *)member = number;
		break;
	case sizeof(uint16_t):
		*(uint16_t *)member = number;
		break;
	case sizeof(uint32_t):
		*(uint32_t *)member = number;
		break;
	default:
		*(wide_bits *)member = number;
	}
}

/* INFINITE8, INFINITE16, INFINITE or INFINITE64. One less is the NO_VAL of that size. */
static inline uint64_t integer_infinite(size_t size)
{
	return UINT64_MAX >> (64 - 8 * size);
}
