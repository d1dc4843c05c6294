/* SPDX-License-Identifier: MIT */
/* What the subcommands share. Each takes its own name as argv[0], and returns the exit status. */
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
extern const struct command oa_command, oa_list_command, oa_record_command, oa_report_command;

void cli_start(const struct command *command);

/* These two tell the message that the last fail() left. */
int cli_failure(void);
int cli_usage_failure(void);

/* As getopt_long(), but ends the program after --help or a wrong option. A first letter of + stops it at a word that is none. */
int cli_option(int argc, char **argv, const char *letters, const struct option *options);

int cli_parse_number(const char *what, const char *text, uint64_t min, uint64_t max,
		     uint64_t *value);

/* Returns the index of @name in @names, which ends with a NULL. */
int cli_parse_format(const char *name, const char *const *names);
/* The same, for the format that the ending of an output's name promises; 0 if it promises none. */
int cli_format_of_name(const char *path, const char *const *names);
/* Takes a number with a unit, or seconds. Unless @option is NULL, it says how it took a bare number. */
int cli_parse_duration(const char *option, const char *text, uint64_t *duration_ns);

/* Where results go, if not to standard output; negative for nowhere. */
void cli_set_output(int fd);

/* Points @writer at @path, unless that is NULL or "-". It refuses to overwrite an input, or a recording. */
int cli_open_output(struct writer *writer, const char *path);
/* The same, but a file at @path stays as it was unless the second is given no error. That returns the error. */
int cli_open_draft(struct writer *writer, const char *path);
int cli_close_draft(struct writer *writer, const char *path, int err);

/* Returns a locked descriptor. Unless @owner is NULL, a new file is theirs and a link is not followed. */
int cli_create_file(const char *path, bool force, const struct passwd *owner);
/* Fails as that would, but changes nothing. From then on, other recorders are refused the name. */
int cli_claim_file(const char *path, bool force, const struct passwd *owner);

/* Flushes and returns the exit status. A reader that has gone away is no failure. */
int cli_finish_output(struct writer *writer, int err);

/* After this, the signals that ask a program to end set cli_interrupted() instead. */
void cli_catch_interrupts(void);
bool cli_interrupted(void);
bool cli_interrupted_by_terminal(void);
int cli_fail_interrupted(void);

/* Has reads of a file end at an interrupt. */
void cli_watch_input(struct input *input);

/* Waits until @fd can be read. Gives up if interrupted, or if nobody reads our output. */
bool cli_wait_readable(int fd);

/* Gives up as that does. Unless @fd is negative, input on it or any signal wakes it early. */
bool cli_sleep_until(uint64_t deadline_ns, int fd);

#endif
