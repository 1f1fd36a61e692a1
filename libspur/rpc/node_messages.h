/*
 * What a node's agent and the controller say to each other. The agent connects and sends
 * msg_hello. Once that is answered, all else is notices, in order.
 *
 * Each node of a run gets msg_launch, then any orders. It sends msg_run_ended once the script
 * has exited or ORDER_STOP has been carried out, and nothing of the run is left. It keeps its
 * record of the run, and reports the end again after each hello, until ORDER_FORGET.
 *
 * So a run that a hello leaves out, in the epoch in which it was sent, never began, and the
 * controller sends it again. A launch of a run that the agent has on record does nothing.
 *
 * A step reaches a node by way of its client (step_messages.h). Orders for a run apply to its steps
 * too. The node reports msg_step_ended, before the run's end and again after each hello, until
 * ORDER_FORGET for the step or for the run.
 */
#pragma once
#include "model/job.h"
#include "model/node.h"
#include "model/usage.h"
#include "rpc/message.h"

struct run_id {
	uint32_t job_id;
	uint32_t restart_count;
};
DECLARE_RECORD(run_id);

struct hello {
	/* Its name, the hardware that was found, and the members that an agent reports. */
	struct node *node;
	/* Never 0. It changes whenever records of runs may have been lost: a reboot, a new spool.
	 */
	uint64_t epoch;
	VEC(struct run_id) runs; /* all that it has on record, ended or not */
	char *problem;		 /* why it should be drained, or NULL */
	struct digest key;	 /* with which to seal permits for it */
	uint16_t port;		 /* on which it listens, or 0 */
	uint64_t term;		 /* the latest that it has been welcomed with */
};
DECLARE_RECORD(hello);

struct mandate {
	uint64_t term; /* of the leader, or 0 from a controller that is alone */
	/* Names the latest order to read the configuration again; 0 if there has been none. */
	uint64_t reconfiguration;
};
DECLARE_RECORD(mandate);

struct launch {
	struct job *job; /* with its run, which may lack the shares of other nodes */
	struct job_needs *needs;
	struct job_details *details;
	uint32_t share;			   /* this node's; a batch job's script runs on share 0 */
	VEC(struct device) devices;	   /* one for each grant of that share */
	struct buffer script, environment; /* only where the script or a container runs */
};
DECLARE_RECORD(launch);

enum order_kind {
	ORDER_SIGNAL,  /* signal, and flags such as KILL_JOB_BATCH and KILL_FULL_JOB */
	ORDER_SUSPEND, /* this and the next may repeat what is so already */
	ORDER_RESUME,
	ORDER_NOTIFY, /* text */
	ORDER_STOP, /* SIGTERM, and SIGKILL after KillWait. An unknown run is reported as ended. */
	ORDER_FORGET,
	ORDER_EXPIRE,  /* for a step: if it has not begun, it never will, so report it as ended */
	ORDER_PROCEED, /* from an agent to a supervisor: the run's steps are gone, so run Epilog */
};

struct order {
	struct run_id run;
	uint8_t kind;
	uint32_t signal, flags;
	/* For ORDER_STOP: JOB_CANCELLED, JOB_TIMEOUT, JOB_NODE_FAIL, JOB_REQUEUE and so on. */
	uint32_t cause;
	char *text;
	uint32_t step_id; /* for msg_step_order */
};
DECLARE_RECORD(order);

enum run_fault {
	FAULT_NONE,
	FAULT_OF_JOB,  /* it could not start, such as for an output file that cannot be opened */
	FAULT_OF_NODE, /* it could not start, and nor could any other: drain the node */
	FAULT_LOST,    /* it began, and its supervisor died without recording how it ended */
	FAULT_OF_PROLOG,
};

struct run_end {
	struct run_id run;
	uint32_t status; /* the script's, as wait(2) gives it */
	uint8_t fault;
	char *detail;
	struct usage *usage; /* NULL if nothing ran here */
	bool epilog_failed;
	/* For msg_step_ended, whose status is the worst among the node's tasks. */
	uint32_t step_id;
	uint32_t cause; /* of the order that stopped it, or 0 */
};
DECLARE_RECORD(run_end);

extern const struct message msg_hello;	    /* hello, empty */
extern const struct message msg_run_ended;  /* run_end */
extern const struct message msg_step_ended; /* run_end */
/* run_end: the script has exited, but steps or Epilog will take a while yet. */
extern const struct message msg_script_ended;
extern const struct message msg_node_load; /* node, with cpu_load and free_mem */

extern const struct message msg_launch;		       /* launch */
extern const struct message msg_order, msg_step_order; /* order */
extern const struct message msg_check_health;	       /* empty: run HealthCheckProgram */
extern const struct message msg_agent_reconfigure;     /* mandate: read the configuration again */
extern const struct message msg_agent_shutdown;	       /* empty: exit, leaving jobs */
