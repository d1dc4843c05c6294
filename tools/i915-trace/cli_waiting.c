// SPDX-License-Identifier: MIT
/* Catches interrupts, and provides waits that an interrupt ends. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/error.h"
#include "cli.h"

static volatile sig_atomic_t interrupted, by_terminal, requested;
static int output_fd = STDOUT_FILENO;

void cli_set_output(int fd)
{
	output_fd = fd;
}

/* A second interrupt, over a second later, kills the program in case its output is blocked. */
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

/* Every signal that terminates by default, except those that report a crash. */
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

static void on_request(int number)
{
	(void)number;
	requested = 1;
}

void cli_catch_requests(void)
{
	signal(SIGUSR1, on_request);
}

bool cli_take_request(void)
{
	return __atomic_exchange_n(&requested, 0, __ATOMIC_RELAXED);
}

bool cli_interrupted(void)
{
	return interrupted;
}

bool cli_interrupted_by_terminal(void)
{
	return by_terminal;
}

int cli_fail_interrupted(void)
{
	return fail(EINTR, "interrupted before the end of the input, so there is no result");
}

static struct timespec time_until(uint64_t deadline_ns)
{
	uint64_t now_ns = monotonic_ns(), left_ns = deadline_ns - MIN(deadline_ns, now_ns);

	return (struct timespec){ (time_t)(left_ns / NS_PER_S), (long)(left_ns % NS_PER_S) };
}

/* Returns @fd's poll events, or -1 if our output's reader has gone. Any signal ends the wait. */
static int wait_once(int fd, const struct timespec *timeout, bool heeds_requests)
{
	struct pollfd fds[] = { { .fd = fd, .events = POLLIN }, { .fd = output_fd } };
	const struct timespec at_once = { 0 };
	sigset_t blocked = interrupts(), before;

	/* Block interrupts until ppoll(), so that none arrives after the flag is tested. */
	sigprocmask(SIG_BLOCK, &blocked, &before);
	ppoll(fds, ARRAY_SIZE(fds),
	      interrupted || (heeds_requests && requested) ? &at_once : timeout, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return fds[1].revents ? -1 : fds[0].revents;
}

bool cli_wait_readable(int fd)
{
	bool last_try;
	int events;

	do {
		last_try = interrupted;
		events = wait_once(fd, NULL, false);
	} while (!events && !last_try);
	return events > 0;
}

void cli_rest_until(uint64_t deadline_ns, int fd)
{
	struct timespec left = time_until(deadline_ns);

	wait_once(fd, deadline_ns == NO_TIME ? NULL : &left, true);
}

static bool before_read(void *context, int fd)
{
	(void)context;
	return !interrupted && cli_wait_readable(fd);
}

void cli_watch_input(struct input *input)
{
	cli_catch_interrupts();
	input->wait = before_read;
	input->was_interrupted = cli_interrupted;
}

bool cli_sleep_until(uint64_t deadline_ns, int fd)
{
	int events;

	do {
		struct timespec left = time_until(deadline_ns);

		events = wait_once(fd, &left, false);
	} while (!events && !interrupted && fd < 0 && monotonic_ns() < deadline_ns);
	return !interrupted && events >= 0 && !(events & POLLHUP);
}
