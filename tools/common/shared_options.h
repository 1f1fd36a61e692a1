/* Options that mean the same to every command that has them. Each is an option_row's `apply`. */
#pragma once
#include "common/options.h"

/* -M: accepts this cluster's name, and "all". */
int option_check_clusters(void *settings, const struct option_row *row, const char *value);

/* --json[=SCHEMA] sets a bool. With "list", it names the schema and ends the command. */
int option_set_json(void *settings, const struct option_row *row, const char *value);

int option_refuse_yaml(void *settings, const struct option_row *row, const char *value);
int option_refuse_federation(void *settings, const struct option_row *row, const char *value);

/* For an option that asks for what is always so. */
int option_accept(void *settings, const struct option_row *row, const char *value);
