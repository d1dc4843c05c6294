/* SPDX-License-Identifier: MIT */
/* Helpers for the subcommands. A subcommand gets its name as argv[0], and returns the exit status. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <getopt.h>
#include <pwd.h>
#include <stdbool.h>

#include "base/input.h"
#include "output/writer.h"

#define EXIT_USAGE 2
#define TOP_ALIAS  "intel_gpu_top"

struct command {
	const char *name;
	const char *summary;
	const char *usage;
	int (*run)(int argc, char **argv);
};

extern const struct command cat_command, events_command, load_command, report_command, top_command;
extern const struct command diff_command, doctor_command, export_command, record_command;
extern const struct command memory_command;
extern const struct command oa_command, oa_list_command, oa_record_command, oa_report_command;

void cli_start(const struct command *command);

/* Both print the message of the last fail(), and return the exit status. */
int cli_failure(void);
int cli_usage_failure(void);

/* As getopt_long(), including a leading '+' in @letters, but exits on --help or a bad option. */
int cli_option(int argc, char **argv, const char *letters, const struct option *options);

int cli_parse_number(const char *what, const char *text, uint64_t min, uint64_t max,
		     uint64_t *value);

/* Returns the index of @name in @names, which ends with a NULL. */
int cli_parse_format(const char *name, const char *const *names);
/* Returns the index in @names of the format that @path's extension implies, or 0 if none. */
int cli_format_of_name(const char *path, const char *const *names);
/* Parses a number with a unit. A bare number is seconds, and draws a warning if @option is set. */
int cli_parse_duration(const char *option, const char *text, uint64_t *duration_ns);

/* Parses a number of bytes, or a number with KiB, MiB or GiB. */
int cli_parse_bytes(const char *text, uint64_t *bytes);

/* Sets the descriptor whose hang-up ends waits: standard output by default, none if negative. */
void cli_set_output(int fd);

/* Opens @path for @writer, unless it is NULL or "-". Refuses to overwrite an input or a recording. */
int cli_open_output(struct writer *writer, const char *path);
/* As cli_open_output(), but @path is replaced only if cli_close_draft() gets an @err of 0. */
int cli_open_draft(struct writer *writer, const char *path);
int cli_close_draft(struct writer *writer, const char *path, int err);

/* Returns a locked descriptor. With @owner, chowns a new file and does not follow a symlink. */
int cli_create_file(const char *path, bool force, const struct passwd *owner);
/* Reserves a name against other recorders, until we exit. */
int cli_hold_name(const char *path);
/* Checks that cli_create_file() would succeed, and holds the name. */
int cli_claim_file(const char *path, bool force, const struct passwd *owner);

/* Flushes and returns the exit status. EPIPE is not a failure. */
int cli_finish_output(struct writer *writer, int err);

/* After this, terminating signals only make cli_interrupted() true. */
void cli_catch_interrupts(void);
/* Makes SIGUSR1 a request, and no longer an interrupt. */
void cli_catch_requests(void);
/* Whether there has been a request since the last call. */
bool cli_take_request(void);
/* Waits for @fd to be readable, any signal, a request not yet taken, or the deadline, which may be NO_TIME. */
void cli_rest_until(uint64_t deadline_ns, int fd);
bool cli_interrupted(void);
bool cli_interrupted_by_terminal(void);
int cli_fail_interrupted(void);

/* Catches interrupts, and makes one end @input. */
void cli_watch_input(struct input *input);

/* Waits until @fd is readable. Returns false if interrupted, or if our output's reader has gone. */
bool cli_wait_readable(int fd);

/* Returns false as cli_wait_readable() does. If @fd >= 0, input on it or a signal wakes it early. */
bool cli_sleep_until(uint64_t deadline_ns, int fd);

#endif
