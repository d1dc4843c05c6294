// SPDX-License-Identifier: MIT
#include "details.h"

#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

#include "base/text.h"
#include "device/debugfs.h"
#include "device/proc.h"

void details_add_number(struct recording *recording, const char *key, uint64_t number)
{
	recording_add_detail(recording, key, path_of("%" PRIu64, number).text);
}

static struct path date_now(void)
{
	time_t now = time(NULL);
	struct path date;

	strftime(date.text, sizeof(date.text), "%FT%TZ", gmtime(&now));
	return date;
}

void details_add_trigger(struct recording *recording, const char *reason)
{
	recording_add_detail(recording, "trigger", reason);
	recording_add_detail(recording, "triggered", date_now().text);
}

void details_add_unavailable(struct recording *recording, const struct gpu *gpu)
{
	char text[1000] = "", name[EVENT_NAME_SIZE];
	struct unavailable unavailable;

	debugfs_find_unavailable(gpu, &unavailable);
	for (uint64_t left = unavailable.events; left;) {
		const char *reason = unavailable.reasons[__builtin_ctzll(left)];
		const char *separator = *text ? "; " : "";

		for_each_bit(id, left) {
			if (strcmp(unavailable.reasons[id], reason) != 0)
				continue;
			TEXT_APPEND(text, "%s%s", separator, event_name(name, id));
			separator = ", ";
			left &= ~I915_TRACE_BIT(id);
		}
		TEXT_APPEND(text, " (%s)", reason);
	}
	if (*text)
		recording_add_detail(recording, "unavailable", text);
}

static void add_submission(struct recording *recording, enum submission submission)
{
	static const char *const names[] = { [SUBMISSION_RING] = "ring",
					     [SUBMISSION_EXECLISTS] = "execlists",
					     [SUBMISSION_GUC] = "guc" };

	if (names[submission])
		recording_add_detail(recording, "submission", names[submission]);
}

void details_add_heading(struct recorder *recorder)
{
	const struct record_options *options = recorder->options;
	struct recording *recording = &recorder->recording;
	const struct gpu *gpu = recorder->gpu;
	char text[1024] = "";
	struct utsname system;

	if (!recorder->events.live.helper)
		details_add_unavailable(recording, gpu);
	for (char **word = options->command; word && *word; word++)
		TEXT_APPEND(text, "%s%s", word == options->command ? "" : " ", *word);
	if (options->command)
		recording_add_detail(recording, "command", text);

	uname(&system);
	recording_add_detail(recording, "started", date_now().text);
	recording_add_detail(recording, "recorder", "i915-trace " VERSION);
	recording_add_detail(recording, "kernel", system.release);
	recording_add_detail(recording, "card", path_of("%u", gpu->card).text);
	recording_add_detail(recording, "driver", gpu->driver);
	recording_add_detail(recording, "address", gpu->address);
	recording_add_detail(recording, "pci_id",
			     path_of("%04x:%04x", gpu->vendor_id, gpu->device_id).text);
	recording_add_detail(recording, "gpu", gpu->simulated ? "simulated" : "hardware");
	if (!proc_has_kernel_pids())
		recording_add_detail(recording, "pid_namespace", "other");
	if (options->with_spans)
		recording_add_detail(recording, "spans", "yes");
	recording_add_detail(recording, "events_from", recorder->events.live.ops->name);
	add_submission(recording, recorder->submission);
	if (options->with_oa)
		recording_add_detail(recording, "oa_set", recorder->oa.sampler.set->symbol);
}
