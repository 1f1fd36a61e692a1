/*
 * Slurm's structs and the model's records, converted by table. One row for a member drives
 * setting it up, copying it either way, refusing it and freeing it.
 *
 *	#define PUBLIC slurm_license_info_t
 *	#define MODEL struct license
 *	static const struct member license_rows[] = { COPIED(name), HELD(nodes) };
 *	#undef PUBLIC
 *	#undef MODEL
 *	static DEFINE_MEMBERS(license, slurm_license_info_t);
 *
 * A number that is 0 until code sets it needs no row. Every string needs one, to be freed.
 */
#pragma once
#include <slurm/slurm.h>

#include "base/error.h"
#include "base/vec.h"

enum member_flags {
	MEMBER_COPIED = 1 << 0,
	MEMBER_REFUSED = 1 << 1,
	MEMBER_NO_VAL = 1 << 2, /* it starts as the NO_VAL of its width */
};

struct member {
	const char *name;
	uint16_t offset, model_offset;
	uint8_t size, flags;
	bool is_string;
	uint32_t harmless; /* besides 0 and NO_VAL, a value for which it is not refused */
};

struct members {
	const struct member *rows;
	size_t count;
	size_t size; /* of Slurm's struct */
};

/* clang-format off */
#define MEMBER_ROW(member, flags_, ...)                                                            \
	{ .name = #member, .offset = offsetof(PUBLIC, member), .flags = (flags_),                  \
	  .size = sizeof(__typeof__(((PUBLIC *)0)->member)),                                       \
	  .is_string = _Generic(((PUBLIC *)0)->member, char *: true, default: false), __VA_ARGS__ }

/* The model has the same thing. The row does not compile unless their types agree. */
#define COPIED_AS(member, counterpart)                                                             \
	MEMBER_ROW(member, MEMBER_COPIED, .model_offset = _Generic(((MODEL *)0)->counterpart,      \
		__typeof__(((PUBLIC *)0)->member): offsetof(MODEL, counterpart)))
/* clang-format on */
#define COPIED(member) COPIED_AS(member, member)

/* Code deals with it, or it has no bearing on what the request does. */
#define HELD(member) MEMBER_ROW(member, 0)
#define HELD_NO_VAL(member) MEMBER_ROW(member, MEMBER_NO_VAL)

/* Spur lacks it, so a request must not set it. */
#define REFUSED(member, ...) MEMBER_ROW(member, MEMBER_REFUSED, __VA_ARGS__)
#define REFUSED_NO_VAL(member, ...) MEMBER_ROW(member, MEMBER_REFUSED | MEMBER_NO_VAL, __VA_ARGS__)

#define DEFINE_MEMBERS(name, type)                                                                 \
	const struct members name##_members = { name##_rows, ARRAY_SIZE(name##_rows), sizeof(type) }

/* Zeroes the struct, sets its NO_VALs, and then does as members_export. */
void members_init(const struct members *table, void *public, const void *model);

/* Copy one way or the other. Strings are borrowed, so the copy must not be freed or cleared. */
void members_export(const struct members *table, void *public, const void *model);
void members_import(const struct members *table, const void *public, void *model);

/* Like members_init, but the struct takes the strings from the model. */
void members_take(const struct members *table, void *public, void *model);

/* Replaces each borrowed string with a copy. If memory runs out, the struct can still be freed. */
int members_own(const struct members *table, void *public);
void members_free(const struct members *table, void *public);

/* Fails with ESLURM_NOT_SUPPORTED, naming `what` and the first refused member that is set. */
int members_check(const struct members *table, const void *public, const char *what,
		  struct error *err);

/* A node_inx from pairs of first and last index. The caller frees it. NULL if out of memory. */
int32_t *node_indexes_new(const struct numbers *pairs);
