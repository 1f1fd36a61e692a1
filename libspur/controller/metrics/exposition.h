/* Writes Prometheus's text format: a family, then its samples, then the next family. */
#pragma once
#include "base/buffer.h"
#include "controller/metrics/timings.h"

#define EXPOSITION_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* Set `prefix`, which begins the name of each family, and zero the rest. */
struct exposition {
	const char *prefix;
	struct buffer text;
	char family[96];
};

/* The value may be any bytes. Controls but the line end, and what is not UTF-8, become \xNN. */
struct label_pair {
	const char *name, *value;
};

#define NO_LABEL ((struct label_pair){ 0 })

/* Each begins a family. Its name is the prefix and then `suffix`. */
void exposition_gauge(struct exposition *out, const char *suffix, const char *help);
void exposition_counter(struct exposition *out, const char *suffix, const char *help);

void exposition_sample(struct exposition *out, struct label_pair label, double value);

/* A whole family, in seconds. */
void exposition_histogram(struct exposition *out, const char *suffix, const char *help,
			  const struct histogram *histogram);
