// SPDX-License-Identifier: MIT
#include "analysis/filter.h"

#include <errno.h>

#include "base/error.h"
#include "base/text.h"

static int choose_engine(struct report_filter *filter, const char *name, bool wanted)
{
	char *list = wanted ? filter->wanted_engines : filter->ignored_engines;
	bool is_known = false;

	for (unsigned int id = ENGINE_ID_FIRST; id < ENGINE_ID_LIMIT; id++) {
		if (!engine_is_called(id, name))
			continue;
		is_known = true;
		if (filter->engines[id] != ENGINE_IGNORED)
			filter->engines[id] = wanted ? ENGINE_WANTED : ENGINE_IGNORED;
	}
	if (!is_known)
		return fail(
			EINVAL,
			"no engine is called '%s'\nThey are named like rcs0, 2:1, ring0 or 0, and their classes like vcs.",
			name);
	text_append(list, sizeof(filter->wanted_engines), "%s%s", *list ? "," : "", name);
	return 0;
}

int report_filter_choose_engines(struct report_filter *filter, const char *names, bool wanted)
{
	char *copy = xasprintf("%s", names), *rest = copy, *name;
	int err = 0;

	while (!err && (name = strsep(&rest, ",")))
		err = choose_engine(filter, name, wanted);
	free(copy);
	return err;
}

struct filter_text report_filter_describe(const struct report_filter *filter)
{
	struct filter_text out = { "" };

#define PART(format, ...) TEXT_APPEND(out.text, "%s" format, *out.text ? "; " : "", __VA_ARGS__)
	for (size_t i = 0; i < filter->processes.count; i++) {
		char word[TEXT_SIZE(COMM_SIZE)];

		text_escape(word, sizeof(word), filter->processes.words[i]);
		TEXT_APPEND(out.text, "%s%s", i ? ", " : "process ", word);
	}
	if (*filter->wanted_engines)
		PART("engine %s", filter->wanted_engines);
	if (*filter->ignored_engines)
		PART("engines other than %s", filter->ignored_engines);
	if (report_filter_has_range(filter))
		PART("from %.9g s", (double)filter->from_ns / NS_PER_S);
	if (filter->to_ns)
		TEXT_APPEND(out.text, " to %.9g s", (double)filter->to_ns / NS_PER_S);
	return out;
}

bool report_filter_passes_engine(const struct report_filter *filter, uint32_t id)
{
	return filter->engines[id % ENGINE_ID_LIMIT] ==
	       (*filter->wanted_engines ? ENGINE_WANTED : ENGINE_DEFAULT);
}

bool report_filter_passes_process(const struct report_filter *filter, const struct process *process)
{
	return !filter->processes.count || (process && process_match(process, &filter->processes));
}

static int check_engines(const struct report_filter *filter, const struct timeline *timeline)
{
	char list[1024] = "", name[ENGINE_NAME_SIZE];
	const struct engine *engine;

	for (unsigned int i = 0; (engine = timeline_engine_at(timeline, i)); i++) {
		if (report_filter_passes_engine(filter, engine->id))
			return 0;
		if (engine->id && !strstr(list, engine_name(name, engine->id)))
			TEXT_APPEND(list, "%s%s", *list ? ", " : "", name);
	}
	if (!*filter->wanted_engines && (!*filter->ignored_engines || !*list))
		return 0;
	return fail(ENOENT, "the capture has nothing on %s %s\n%s%s",
		    *filter->wanted_engines ? "the engine" : "any engine but",
		    *filter->wanted_engines ? filter->wanted_engines : filter->ignored_engines,
		    *list ? "It has: " : "It names no engine at all.", list);
}

int report_filter_check(const struct report_filter *filter, const struct timeline *timeline,
			const struct processes *processes, uint64_t matched)
{
	struct process_list list = { 0 };

	for (const struct process *process = filter->processes.count ? processes->table : NULL;
	     process; process = process->hh.next) {
		matched |= process_match(process, &filter->processes);
		process_list_add(&list, process->pid, process->name);
	}
	return process_choice_check(&filter->processes, matched, &list) ?:
		       check_engines(filter, timeline);
}
