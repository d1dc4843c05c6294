// SPDX-License-Identifier: MIT
/* Messages and options. */
#include "cli.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/phrase.h"
#include "base/text.h"

static const struct command *running;

/* Lines after the first are indented. */
static void cli_message(const char *message)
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

void cli_start(const struct command *command)
{
	running = command;
	warning_set_handler(cli_message);
	signal(SIGPIPE, SIG_IGN);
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
	bool stops = *letters == '+';
	char *quiet = xasprintf("%s:h%s", stops ? "+" : "", letters + stops);
	int before = optind, option = getopt_long(argc, argv, quiet, options, NULL);
	/* Inside a cluster of short options, optind has not moved. */
	const char *given = optind > before ? argv[optind - 1] : "";

	free(quiet);
	if (option == 'h' || (option == '?' && !optopt && !strcmp(given, "--help"))) {
		fputs(running->usage, stdout);
		exit(EXIT_SUCCESS);
	}

	if (option == ':')
		error_set("%s needs a value", given);
	else if (option == '?' && optopt && text_after(given, "--") && strchr(given, '='))
		error_set("%.*s takes no value", (int)strcspn(given, "="), given);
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

int cli_parse_format(const char *name, const char *const *names)
{
	char list[128] = "";

	for (int i = 0; names[i]; i++) {
		if (!strcmp(name, names[i]))
			return i;
		TEXT_APPEND(list, "%s%s", i ? ", " : "", names[i]);
	}
	return fail(EINVAL, "no format is called '%s'\nThere are: %s", name, list);
}

int cli_format_of_name(const char *path, const char *const *names)
{
	static const char *const formats[][2] = { { ".html", "html" }, { ".htm", "html" },
						  { ".json", "json" }, { ".csv", "csv" },
						  { ".xml", "junit" }, { ".pftrace", "perfetto" } };
	const char *ending = path ? strrchr(path, '.') : NULL;

	for (size_t i = 0; ending && i < ARRAY_SIZE(formats); i++) {
		int format;

		if (strcasecmp(ending, formats[i][0]) != 0)
			continue;
		format = cli_parse_format(formats[i][1], names);
		if (format >= 0)
			return format;
		return fail(
			EINVAL,
			"the extension of %s implies a format that %s does not write\nGive another name, or choose with --format.",
			path, running->name);
	}
	return 0;
}

int cli_parse_duration(const char *option, const char *text, uint64_t *duration_ns)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "", 1e9 },     { "ns", 1 },	{ "us", 1e3 }, { "\u00b5s", 1e3 },
		      { "ms", 1e6 },   { "s", 1e9 },	{ "m", 60e9 }, { "min", 60e9 },
		      { "h", 3600e9 }, { "d", 86400e9 } };
	char *unit;
	double value = strtod(text, &unit);

	for (size_t i = 0; unit != text && i < ARRAY_SIZE(units); i++) {
		if (strcmp(unit, units[i].name) != 0 || !(value >= 0 && value * units[i].ns < 1e18))
			continue;
		*duration_ns = llround(value * units[i].ns);
		if (option && *duration_ns && !*unit)
			warning("%s %s is taken as %s", option, text,
				phrase_duration(*duration_ns).text);
		return 0;
	}
	return fail(EINVAL,
		    "'%s' is not a length of time\nGive seconds, or a unit: 1.5, 200ms, 2m, 1h",
		    text);
}

int cli_parse_bytes(const char *text, uint64_t *bytes)
{
	static const char *const units[][2] = {
		{ "", "B" }, { "K", "KiB" }, { "M", "MiB" }, { "G", "GiB" }
	};
	char *unit;
	double value = strtod(text, &unit);

	for (size_t i = 0; unit != text && value >= 0 && i < ARRAY_SIZE(units);
	     i++, value *= 1024) {
		if (value < 1e18 &&
		    (!strcasecmp(unit, units[i][0]) || !strcasecmp(unit, units[i][1]))) {
			*bytes = (uint64_t)value;
			return 0;
		}
	}
	return fail(EINVAL, "'%s' is not a size, such as 4096, 512KiB, 64MiB or 1.5GiB", text);
}
