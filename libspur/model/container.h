/* The container that a job or a step asks for, and the environment that it has inside. */
#pragma once
#include "base/record.h"

/* The longest name of an image or of a container, and the most mounts of one. */
enum { CONTAINER_LONGEST_NAME = 200, CONTAINER_MOST_MOUNTS = 1024 };

struct container {
	char *image; /* an absolute path, or a name for the node to look up */
	char *name;  /* of a tree that outlives the job */
	char *workdir, *entrypoint;
	struct strings mount; /* each for container_mount_parse */
	struct strings env;   /* each "NAME=VALUE" */
	struct strings place; /* the same, for where its user keeps images, containers and a home */
	bool readonly, mount_home, remap_root;
};
DECLARE_RECORD(container);

/* Without a root of its own, it only adjusts how a step enters its job's container. */
static inline bool container_has_root(const struct container *container)
{
	return container && (container->image || container->name);
}

/*
 * As text, for Slurm's structs: "image=/a.sqsh,mount=/data:/data:ro,readonly". The keys are the
 * members' names, and a backslash takes the meaning from a comma or a backslash after it.
 */
void container_put(struct buffer *out, const struct container *container);
/* Fills an unset record, and checks it. */
int container_parse(struct container *container, const char *text, struct error *err);
int container_check(const struct container *container, struct error *err);

int container_check_name(const char *name, struct error *err);

struct container_mount {
	char *source, *target;
	bool readonly;
};

/* Fills an empty mount from "SOURCE[:TARGET[:ro|rw]]". Both paths are absolute. */
int container_mount_parse(struct container_mount *mount, const char *text, struct error *err);
void container_mount_clear(struct container_mount *mount);

/* The sources of a process's variables, from the weakest. Each is a block, as in job_env.h. */
struct container_layers {
	struct span image, job;
	const struct strings *asked[2]; /* by the job, and then by the step; either may be NULL */
	struct span site;
	/* The job's variables come from inside, so `image` and asked[0] only fill their gaps. */
	bool from_inside;
};

/* Fills an empty list with "NAME=VALUE", each name once. For code that may use base/must.h. */
void container_layer_environment(struct strings *variables, const struct container_layers *layers);
