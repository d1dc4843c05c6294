// SPDX-License-Identifier: MIT
#include "analysis.h"

#include <errno.h>
#include <sys/stat.h>

#include "analysis/report_read.h"
#include "base/error.h"
#include "model/source_open.h"

struct reading_job {
	struct report *report;
	const char *output;
	struct input input;
	struct source *source;
};

static bool is_file(const struct input *input)
{
	struct stat file;

	return !fstat(input->fd, &file) && S_ISREG(file.st_mode);
}

/* An interrupt ends the input, so that a live stream can be piped in. */
static int read_all(struct reading_job *job, const bool *stop)
{
	int err = report_read(job->report, job->source, is_file(&job->input), stop);

	job->source->close(job->source);
	if (!cli_interrupted())
		return err;
	if (is_file(&job->input) && (err || (job->output && strcmp(job->output, "-") != 0)))
		return cli_fail_interrupted();

	if (!err && job->report->provenance.is_interrupted)
		warning("interrupted: this covers what had been read");
	return err;
}

static int open_capture(struct reading_job *job, const char *path)
{
	int err = input_open(&job->input, path);

	if (err)
		return err;
	cli_watch_input(&job->input);
	err = source_open(&job->input, &job->source);
	if (err)
		input_close(&job->input);
	return err && cli_interrupted() ? cli_fail_interrupted() : err;
}

int analyse(struct report *report, const char *path, const char *output)
{
	struct reading_job job = { .report = report, .output = output };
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
	struct reading_job job = { .report = report, .output = output };
	int err = open_capture(&job, path);

	if (err)
		return err;
	err = cli_open_draft(writer, output);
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
