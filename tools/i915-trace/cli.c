// SPDX-License-Identifier: MIT
#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/chunk.h"
#include "base/error.h"
#include "device/sysfs.h"

static volatile sig_atomic_t interrupted, by_terminal;
static const struct command *running;
static char draft[PATH_MAX + 32];
static int output_fd = STDOUT_FILENO;

void cli_start(const struct command *command)
{
	running = command;
	warning_set_handler(cli_message);
	signal(SIGPIPE, SIG_IGN);
}

void cli_message(const char *message)
{
	fputs("i915-trace: ", stderr);
	for (const char *c = message; *c; c++) {
		if (*c == '\n')
			fputs("\n  ", stderr);
		else
			fputc((unsigned char)*c < ' ' ? '?' : *c, stderr);
	}
	fputc('\n', stderr);
}

int cli_failure(void)
{
	cli_message(error_message());
	return EXIT_FAILURE;
}

int cli_usage_failure(void)
{
	cli_message(error_message());
	fprintf(stderr, "  See: i915-trace %s%s--help\n", running ? running->name : "",
		running ? " " : "");
	return EXIT_USAGE;
}

int cli_option(int argc, char **argv, const char *letters, const struct option *options)
{
	char *quiet = xasprintf(":h%s", letters);
	int option = getopt_long(argc, argv, quiet, options, NULL);
	const char *given = argv[optind - 1];

	free(quiet);
	if (option == 'h' || (option == '?' && !optopt && !strcmp(given, "--help"))) {
		fputs(running->usage, stdout);
		exit(EXIT_SUCCESS);
	}

	if (option == ':')
		error_set("%s needs a value", given);
	else if (option == '?' && optopt)
		error_set("%s has no option -%c", running->name, optopt);
	else if (option == '?')
		error_set("%s has no option %s", running->name, given);
	else
		return option;
	exit(cli_usage_failure());
}

int cli_parse_number(const char *what, const char *text, uint64_t min, uint64_t max,
		     uint64_t *value)
{
	char *end;

	*value = strtoull(text, &end, 10);
	if (end == text || *end || *value < min || *value > max)
		return fail(EINVAL,
			    "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
			    what, min, max, text);
	return 0;
}

int cli_parse_duration(const char *text, uint64_t *duration_ns)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "", 1e9 }, { "us", 1e3 }, { "ms", 1e6 }, { "s", 1e9 }, { "m", 60e9 } };
	char *unit;
	double value = strtod(text, &unit);

	for (size_t i = 0; unit != text && i < ARRAY_SIZE(units); i++) {
		if (!strcmp(unit, units[i].name) && value >= 0 && value * units[i].ns < 1e18) {
			*duration_ns = llround(value * units[i].ns);
			return 0;
		}
	}
	return fail(EINVAL, "'%s' is not a length of time\nGive seconds, or a unit: 1.5, 200ms, 2m",
		    text);
}

void cli_set_output(int fd)
{
	output_fd = fd;
}

static bool is_recording(const char *path)
{
	char magic[sizeof(CHUNK_MAGIC)];

	return sysfs_read(path_of("%s", path), magic, sizeof(magic)) && !strcmp(magic, CHUNK_MAGIC);
}

static int check_output(const char *path, const char *input)
{
	struct stat from, to;

	if (stat(path, &to) || !S_ISREG(to.st_mode))
		return 0;
	if (input && !(strcmp(input, "-") ? stat(input, &from) : fstat(STDIN_FILENO, &from)) &&
	    from.st_dev == to.st_dev && from.st_ino == to.st_ino)
		return fail(EINVAL, "%s is the input\nGive another name for the output.", path);
	return is_recording(path) ?
		       fail(EINVAL,
			    "%s is a recording\nGive another name for the output, or remove it.",
			    path) :
		       0;
}

static int open_as(struct writer *writer, const char *path, const char *own_path, int flags)
{
	writer->fd = open(own_path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
	cli_set_output(writer->fd);
	return writer->fd < 0 ? fail(errno, "cannot write %s: %m", path) : 0;
}

int cli_open_output(struct writer *writer, const char *path, const char *input)
{
	if (!path || !strcmp(path, "-"))
		return 0;
	return check_output(path, input) ?: open_as(writer, path, path, O_TRUNC);
}

int cli_open_draft(struct writer *writer, const char *path, const char *input)
{
	struct stat file;

	if (!path || !strcmp(path, "-") || (!lstat(path, &file) && !S_ISREG(file.st_mode)))
		return cli_open_output(writer, path, input);
	snprintf(draft, sizeof(draft), "%s.%d.part", path, getpid());
	return check_output(path, input) ?: open_as(writer, path, draft, O_EXCL);
}

int cli_close_draft(struct writer *writer, const char *path, int err)
{
	if (err)
		writer->next = writer->buffer;
	writer_flush(writer);
	if (!*draft || (!err && !writer->error && !rename(draft, path)))
		return err;
	err = err ?: writer->error ? 0 : fail(errno, "cannot write %s: %m", path);
	unlink(draft);
	return err;
}

int cli_finish_output(struct writer *writer, int err)
{
	writer_flush(writer);
	if (!err && writer->error && writer->error != EPIPE)
		err = fail(writer->error, "cannot write the output: %s", strerror(writer->error));
	return err ? cli_failure() : EXIT_SUCCESS;
}

/* Asking again a while later ends the program at once, for when its output is blocked. */
static void on_interrupt(int number, siginfo_t *info, void *context)
{
	static uint64_t first_ns;

	(void)context;
	if (!interrupted) {
		first_ns = monotonic_ns();
		by_terminal = info->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
		interrupted = 1;
	} else if (monotonic_ns() - first_ns > NS_PER_S) {
		signal(number, SIG_DFL);
		raise(number);
	}
}

/* Every signal that would end the program, but for those that mean that it is broken. */
static sigset_t interrupts(void)
{
	static const int named[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGUSR1,   SIGUSR2,
				     SIGALRM, SIGTERM, SIGXCPU, SIGVTALRM, SIGIO,
				     SIGPWR,  SIGPROF, SIGXFSZ, SIGSTKFLT };
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < ARRAY_SIZE(named); i++)
		sigaddset(&set, named[i]);
	for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
		sigaddset(&set, number);
	return set;
}

void cli_catch_interrupts(void)
{
	struct sigaction action = { .sa_sigaction = on_interrupt,
				    .sa_mask = interrupts(),
				    .sa_flags = SA_SIGINFO },
			 before;

	for (int number = 1; number <= SIGRTMAX; number++) {
		if (sigismember(&action.sa_mask, number) != 1)
			continue;
		sigaction(number, &action, &before);
		if (number == SIGHUP && before.sa_handler == SIG_IGN) /* nohup */
			sigaction(SIGHUP, &before, NULL);
	}
}

bool cli_interrupted(void)
{
	return interrupted;
}

bool cli_interrupted_by_terminal(void)
{
	return by_terminal;
}

/* Returns @fd's events, or -1 if nobody reads our output. Any signal ends it. */
static int wait_once(int fd, const struct timespec *timeout)
{
	struct pollfd fds[] = { { .fd = fd, .events = POLLIN }, { .fd = output_fd } };
	const struct timespec at_once = { 0 };
	sigset_t blocked = interrupts(), before;

	/* Blocked until ppoll(), so that none slips in after the test of the flag. */
	sigprocmask(SIG_BLOCK, &blocked, &before);
	ppoll(fds, ARRAY_SIZE(fds), interrupted ? &at_once : timeout, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return fds[1].revents ? -1 : fds[0].revents;
}

bool cli_wait_readable(int fd)
{
	bool last_try;
	int events;

	do {
		last_try = interrupted;
		events = wait_once(fd, NULL);
	} while (!events && !last_try);
	return events > 0;
}

bool cli_sleep_until(uint64_t deadline_ns, int fd)
{
	int events;

	do {
		uint64_t now_ns = monotonic_ns(), left_ns = deadline_ns - MIN(deadline_ns, now_ns);

		events = wait_once(fd, &(struct timespec){ (time_t)(left_ns / NS_PER_S),
							   (long)(left_ns % NS_PER_S) });
	} while (!events && !interrupted && fd < 0 && monotonic_ns() < deadline_ns);
	return !interrupted && events >= 0 && !(events & POLLHUP);
}
