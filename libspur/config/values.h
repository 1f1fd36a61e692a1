/* The kinds of value that more than one table has. */
#pragma once
#include "config/keys.h"

/* Into a char *. */
extern const struct value_type text_value;
extern const struct value_type names_value; /* joined by commas */
extern const struct value_type path_value;  /* made absolute from the configuration's folder */

/* Into a const char *, which lasts as long as the document. */
extern const struct value_type borrowed_value;

/* Into an integer. */
extern const struct value_type number_value;	/* between the key's `least` and `most` */
extern const struct value_type limit_value;	/* the same, or UNLIMITED for every bit set */
extern const struct value_type minutes_value;	/* a time limit */
extern const struct value_type megabytes_value; /* with the key's `bits` added */
extern const struct value_type choice_value;	/* one of the key's `choices` */
extern const struct value_type yes_no_value;	/* the key's `bits`, or else a whole bool */
extern const struct value_type flag_value;	/* a word with no value, which means yes */
extern const struct value_type duration_value;	/* in seconds; -1 is 0 */
extern const struct value_type preempt_mode_value;

/* Into a double, from 0 to the key's `most`. */
extern const struct value_type real_value;

/* A list of the key's `words`. The first notes a word that it lacks; the second refuses it. */
extern const struct value_type words_value, known_words_value;
extern const struct value_type known_settings_value; /* the second, for words that have values */

/* Sets nothing: the caller takes the value from the line. */
extern const struct value_type later_value;

/* Replaces the assignment's char * with `text`, which it takes over. NULL is ENOMEM. */
int value_store_text(const struct assignment *assignment, char *text, struct error *err);

/* Refuses a name that is empty or long, or has other than letters, digits and `punctuation`. */
int value_check_name(const char *name, const char *punctuation, struct error *err);

/* The first name of a value, or NULL. */
const char *choice_name(const struct choice *choices, uint64_t value);
/* In any case. NULL on failure. */
const struct choice *choice_parse(const struct choice *choices, const char *text,
				  struct error *err);
