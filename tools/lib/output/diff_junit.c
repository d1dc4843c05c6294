// SPDX-License-Identifier: MIT
/* A test case for each check, as CI systems show them. */
#include "base/text.h"
#include "output/diff.h"
#include "output/markup.h"

static void put_attribute(struct writer *writer, const char *name, const char *text)
{
	writer_printf(writer, " %s=\"", name);
	markup_put_text(writer, text);
	writer_printf(writer, "\"");
}

/* @element is NULL for a case that has passed. */
static void put_case(struct writer *writer, const char *subject, const char *name,
		     const char *element, const char *message)
{
	writer_printf(writer, "    <testcase");
	put_attribute(writer, "classname", subject);
	put_attribute(writer, "name", name);
	if (element) {
		writer_printf(writer, "><%s", element);
		put_attribute(writer, "message", message);
	}
	writer_printf(writer, element ? "/></testcase>\n" : "/>\n");
}

static void put_check(struct writer *writer, const struct diff *diff, const struct check *check)
{
	static const char *const elements[] = {
		[CHECK_FAILED] = "failure", [CHECK_ACCEPTED] = "skipped"
	};
	struct phrase name = { "" };

	if (check->row)
		TEXT_APPEND(name.text, "%s ", diff_metric_names[check->metric]);
	TEXT_APPEND(name.text, "%s", check_names[check->kind]);
	put_case(writer, check_subject(check).text, name.text, elements[check->result],
		 check->result == CHECK_PASSED ? "" : check_sentence(diff, check).text);
}

void diff_print_junit(const struct diff *diff, const struct gate *gate, const char *error,
		      struct writer *writer)
{
	struct sentence suite = { "i915-trace diff" };
	size_t accepted = 0;

	for_each_check(check, gate)
		accepted += check->result == CHECK_ACCEPTED;
	TEXT_APPEND(suite.text, "%s%s%.900s", diff->simulated ? ", SIMULATED GPU" : "",
		    *diff->filter.text ? ", only " : "", diff->filter.text);

	writer_printf(writer,
		      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
	put_attribute(writer, "name", suite.text);
	writer_printf(writer, " tests=\"%zu\" failures=\"%zu\" errors=\"%d\" skipped=\"%zu\">\n",
		      gate->count + !!error, (size_t)gate->failed, !!error, accepted);
	for_each_check(check, gate)
		put_check(writer, diff, check);
	if (error)
		put_case(writer, "the captures", "can be judged", "error", error);
	writer_printf(writer, "  </testsuite>\n</testsuites>\n");
}
