/* Binding the tasks of a step on one node, and telling them of it. */
#pragma once
#include "agent/supervisor.h"
#include "model/binding.h"

/* What the user asked for, with the site's defaults. It borrows from the spec. */
struct binding_request binding_request_of(const struct config *config, const struct permit *permit,
					  const struct step_part *part,
					  const struct task_spec *spec);

struct binder;

/* It borrows the request's lists. */
struct binder *binder_new(const struct binding_request *request, const struct cpu_list *own,
			  const struct cpu_list *machine, struct error *err);
void binder_free(struct binder *binder);

/* Binds the caller. It allocates nothing. */
int binder_apply(const struct binder *binder, uint32_t local_id, struct error *err);

void binder_report(const struct binder *binder, const char *node, uint32_t local_id, uint32_t rank);
void binder_put_variables(const struct binder *binder, struct buffer *block);
