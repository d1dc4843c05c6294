// SPDX-License-Identifier: MIT
#include "series.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../child.h"
#include "../cli.h"
#include "base/error.h"
#include "base/phrase.h"
#include "base/text.h"

/* The files of "logs/hang.rec" are "logs/hang-0001.rec" and so on. */
struct series {
	const struct record_options *options;
	uint64_t number; /* of the file that is being made */
	char *folder; /* empty, or with a slash at the end */
	char *stem;
	const char *extension;
	struct member {
		uint64_t number;
		uint64_t bytes;
	} * members; /* the newest first */
	size_t count;
	size_t capacity;
};

static char *member_path(const struct series *series, uint64_t number)
{
	return xasprintf("%s%s%04" PRIu64 "%s", series->folder, series->stem, number,
			 series->extension);
}

static int newest_first(const void *first, const void *second)
{
	const struct member *a = first, *b = second;

	return COMPARE(b->number, a->number);
}

/* Members get deleted, so a name counts only if we would have spelt it the same. */
static void add_if_member(struct series *series, const char *name)
{
	uint64_t number = strtoull(text_after(name, series->stem) ?: "", NULL, 10);
	char *path = member_path(series, number);
	struct stat file;

	if (number && number < UINT64_MAX && !strcmp(basename(path), name) && !lstat(path, &file) &&
	    S_ISREG(file.st_mode)) {
		series->members = xextend(series->members, &series->capacity, series->count,
					  sizeof(*series->members));
		series->members[series->count++] = (struct member){ number, file.st_size };
	}
	free(path);
}

/* Those of earlier runs too, so that the caps hold across restarts. */
static void find_members(struct series *series)
{
	DIR *folder = opendir(*series->folder ? series->folder : ".");
	const struct dirent *entry;

	series->count = 0;
	if (!folder)
		return;
	while ((entry = readdir(folder)))
		add_if_member(series, entry->d_name);
	closedir(folder);
	if (series->count)
		qsort(series->members, series->count, sizeof(*series->members), newest_first);
}

/* The newest stays whatever its size. */
static void delete_oldest(struct series *series)
{
	const struct record_options *options = series->options;
	uint64_t bytes = 0;

	find_members(series);
	for (size_t i = 0; i < series->count; i++) {
		char *path = member_path(series, series->members[i].number);

		bytes += series->members[i].bytes;
		if (!i && bytes > options->keep_bytes)
			warning("%s alone is over --keep-size, at %s\nA shorter --last makes smaller files.",
				path, phrase_bytes(bytes).text);
		else if ((i >= options->keep_count || bytes > options->keep_bytes) && unlink(path))
			warning("cannot delete %s: %s", path, strerror(errno));
		free(path);
	}
}

/* In the background, so that a slow command does not keep us from the next trigger. */
static void run_after(char *command, char *path)
{
	char *argv[] = { "/bin/sh", "-c", "/bin/sh -c \"$0\" sh \"$1\" &", command, path, NULL };
	struct child child;
	int status;

	if (child_start(&child, argv, child_invoker())) {
		warning("%s", error_message());
		return;
	}
	while (!child_wait_until(&child, monotonic_ns() + NS_PER_S, &status))
		;
}

struct series *series_new(const struct record_options *options)
{
	const char *path = options->output, *name = basename(path);
	const char *extension = strrchr(name, '.') ?: strchr(name, '\0');
	struct series *series = xalloc(sizeof(*series));

	*series = (struct series){ options, .folder = xasprintf("%.*s", (int)(name - path), path),
				   .stem = xasprintf("%.*s-", (int)(extension - name), name),
				   .extension = extension };
	find_members(series);
	series->number = series->count ? series->members->number : 0;
	return series;
}

char *series_next_path(struct series *series)
{
	return member_path(series, ++series->number);
}

int series_add(struct series *series, char *path)
{
	char *meant = member_path(series, series->number);
	int err = 0;

	delete_oldest(series);
	if (series->options->after)
		run_after(series->options->after, path);
	if (strcmp(path, meant) != 0)
		err = fail(EIO,
			   "stopping, since files saved elsewhere would be outside the caps\n"
			   "Make room for %s, or lower --keep-size, and start again.",
			   meant);
	free(meant);
	return err;
}

void series_free(struct series *series)
{
	if (!series)
		return;
	free(series->members);
	free(series->stem);
	free(series->folder);
	free(series);
}
