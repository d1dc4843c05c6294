// SPDX-License-Identifier: MIT
#include "analysis.h"

#include <errno.h>
#include <sys/stat.h>

#include "analysis/report_read.h"
#include "base/error.h"

struct reading_job {
	struct report *report;
	struct input input;
	struct source *source;
};

/* An interrupt ends the input, so that a live stream can be piped in. */
static bool before_read(void *context, int fd)
{
	(void)context;
	return !cli_interrupted() && cli_wait_readable(fd);
}

static bool is_file(const struct input *input)
{
	struct stat file;

	return !fstat(input->fd, &file) && S_ISREG(file.st_mode);
}

static int read_all(struct reading_job *job, const bool *stop)
{
	int err = report_read(job->report, job->source, is_file(&job->input), stop);

	job->source->close(job->source);
	if (!err && cli_interrupted())
		warning("interrupted: this covers what had been read");
	return err;
}

static int open_capture(struct reading_job *job, const char *path)
{
	int err = input_open(&job->input, path);

	if (err)
		return err;
	cli_catch_interrupts();
	job->input.wait = before_read;
	err = source_open(&job->input, &job->source);
	if (err)
		input_close(&job->input);
	return err;
}

int analyse(struct report *report, const char *path)
{
	struct reading_job job = { .report = report };
	int err = open_capture(&job, path);

	if (!err) {
		err = read_all(&job, NULL);
		input_close(&job.input);
	}
	return err;
}

int analyse_to_picture(struct report *report, const char *path,
		       struct picture *(*begin)(struct report *report, struct writer *writer),
		       struct writer *writer, const char *output)
{
	struct reading_job job = { .report = report };
	int err = open_capture(&job, path);

	if (err)
		return err;
	err = cli_open_draft(writer, output, path);
	if (err) {
		job.source->close(job.source);
	} else {
		struct picture *picture = begin(report, writer);

		err = read_all(&job, &picture->is_full);
		err = picture->end(picture, err) ?: err;
		err = cli_close_draft(writer, output, err);
	}
	input_close(&job.input);
	return err;
}
