// SPDX-License-Identifier: MIT
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "capture/tracefs/probes.h"
#include "cli.h"
#include "device/health.h"
#include "device/module.h"
#include "doctor/check.h"
#include "oa/sampler.h"

static const char usage[] =
	"usage: i915-trace doctor [-d DEV] [--check [-o FILE] [--no-module]]\n"
	"\n"
	"Checks what the commands need, says which will work, and how to mend the rest.\n"
	"It leaves nothing changed. Exits with 1 if a command cannot work at all.\n"
	"\n"
	"  -d, --device DEV   a card number, a device node or a PCI address\n"
	"      --check        also run small workloads, and set our figures against independent\n"
	"                     ones. It then exits with 1 only if they disagree, or cannot be had.\n"
	"  -o, --output FILE  save it all for a bug report, with no other program's name\n"
	"      --no-module    check tracefs, the fallback when the module is unavailable\n";

static struct writer writer;

PRINTF(3, 4) static void check(bool is_fine, const char *what, const char *format, ...)
{
	char finding[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(finding, sizeof(finding), format, args);
	va_end(args);
	writer_printf(&writer, "%-3s %-21s %s\n", is_fine ? "ok" : "--", what, finding);
}

static void check_gpu(const struct health *health)
{
	static const char *const submissions[] = {
		[SUBMISSION_UNKNOWN] = "unknown, as its render node cannot be opened",
		[SUBMISSION_RING] = "ring buffer",
		[SUBMISSION_EXECLISTS] = "execlists",
		[SUBMISSION_GUC] = "GuC",
	};
	const struct gpu *gpu = &health->gpu;

	if (health->has_gpu)
		check(true, "device", "card%u at %s, %04x:%04x%s", gpu->card, gpu->address,
		      gpu->vendor_id, gpu->device_id, gpu->simulated ? ", SIMULATED" : "");
	else
		check(*health->unbound, "device", "%s",
		      *health->unbound ? health->unbound : "no Intel GPU");
	check(health->has_gpu, "driver", "%s, on Linux %s", health->has_gpu ? gpu->driver : "none",
	      health->release);
	if (health->has_gpu)
		check(health->submission, "submission", "%s", submissions[health->submission]);
}

/* With perf_event_paranoid above 2, Debian's kernels require CAP_SYS_ADMIN. */
static bool may_use_pmu(const struct health *health)
{
	return health->user.is_admin ||
	       health->user.perf_event_paranoid <= (health->user.may_monitor ? 2 : 0);
}

static bool may_use_oa(const struct health *health)
{
	return health->user.may_monitor || health->oa_paranoid == 0;
}

static void check_setting(const char *name, double value, bool allows)
{
	if (isnan(value))
		check(false, name, "there is none at present");
	else
		check(allows, name, "%.0f, which %s this user", value,
		      allows ? "allows" : "keeps out");
}

static void check_finding(const char *what, const char *name, const struct btf_finding *finding,
			  const char *expected)
{
	char found[TEXT_SIZE(sizeof(finding->found.text))];

	text_escape(found, sizeof(found), finding->found.text);
	if (finding->verdict == I915_TRACE_ABSENT)
		check(false, what, "%s is not in this kernel: it was inlined, renamed or removed",
		      name);
	else if (finding->verdict == I915_TRACE_DIFFERS)
		check(false, what, "%s is \"%s\" in this kernel, not \"%s\"", name, found,
		      expected);
}

static uint64_t lost_by_btf(const struct health *health)
{
	return health->btf_is_checked ? driver_btf_lost_events(&health->btf) : 0;
}

static uint64_t lost_by_switches(const struct health *health)
{
	return health->ftrace_is_off || health->kprobes_are_off ?
		       driver_kprobe_events(health->driver) :
		       0;
}

static bool knows_engines(const struct health *health)
{
	for_each_bit(member, health->btf_is_checked ? health->driver->engine_members : 0)
		if (health->btf.members[health->driver->first_member + member].verdict !=
		    I915_TRACE_MATCHES)
			return false;
	return health->btf_is_checked;
}

static void check_probes(const struct health *health)
{
	const struct driver *driver = health->driver;
	char name[EVENT_NAME_SIZE];

	for (size_t i = driver->first_target;
	     health->btf_is_checked && i < driver->first_target + driver->target_count; i++) {
		/* An older kernel has no such way to wait, so nothing is lost. */
		if ((I915_TRACE_DRM_OPTIONAL_TARGETS >> (i - driver->first_target) & 1) &&
		    health->btf.targets[i].verdict == I915_TRACE_ABSENT)
			continue;
		check_finding(event_name(name, driver_targets[i].event), driver_targets[i].name,
			      &health->btf.targets[i], driver_targets[i].signature);
	}
	for (size_t i = driver->first_member;
	     health->btf_is_checked && i < driver->first_member + driver->member_count; i++) {
		if ((driver->newer_members >> (i - driver->first_member) & 1) &&
		    health->btf.members[i].verdict == I915_TRACE_ABSENT)
			continue;
		check_finding(
			"member",
			path_of("%s.%s", driver_members[i].structure, driver_members[i].name).text,
			&health->btf.members[i], driver_members[i].type);
	}
	if (lost_by_switches(health))
		check(false, "kprobes", "they never fire, as %s is 0",
		      health->ftrace_is_off ? "kernel.ftrace_enabled" : DEBUGFS "/kprobes/enabled");
	for_each_bit(id,
		     health->unavailable.events & ~lost_by_btf(health) & ~lost_by_switches(health))
		check(false, event_name(name, id), "%s", health->unavailable.reasons[id]);
}

static void check_machine(const struct health *health)
{
	static const char *const lockdowns[] = {
		"none", "integrity, which closes debugfs",
		"confidentiality, which closes debugfs and tracefs"
	};
	bool has_module = health->module_is_loaded || health->module_is_installed;

	check(health->user.is_root, "user", "%s", health->user.is_root ? "root" : "not root");
	check(has_module, "module", "%s",
	      health->module_is_loaded ? "loaded" :
	      has_module	       ? "installed, and loaded on first use" :
					 "not installed for this kernel");
	check(health->has_headers || has_module, "headers", "%s",
	      health->has_headers ? "installed" :
	      has_module	  ? "none, but the module is built" :
				    "not installed");
	if (health->driver_is_loaded)
		check(health->btf_is_checked, "BTF", "%s",
		      health->btf_is_checked ? "present" :
		      health->has_btf	     ? "present, but it cannot be read" :
					       "none for the driver");
	else
		check(false, "BTF", "unknown until %s is loaded", health->driver->name);
	check_probes(health);
	check(health->has_debugfs, "debugfs", "%s",
	      health->has_debugfs ? "mounted" : "not mounted");
	check(!health->lockdown, "lockdown", "%s",
	      health->lockdown_is_known ?
		      lockdowns[health->lockdown] :
		      "unknown, with nothing in /sys/kernel/security to say; taken as none");
	check(health->has_tracefs, "tracefs", "%s",
	      health->has_tracefs ? "mounted" : "not mounted");
	check_setting("perf_event_paranoid", health->user.perf_event_paranoid, may_use_pmu(health));
	check_setting(basename(health->driver->paranoid), health->oa_paranoid, may_use_oa(health));
}

/* Prints whether @commands work, and returns @work. @lack is what they will be missing, or NULL. */
static bool verdict(const char *commands, bool work, const char *lack)
{
	writer_printf(&writer, "%-25s %s%s\n", commands,
		      !work ? "will not work" :
		      lack  ? "will work, without " :
			      "will work",
		      work && lack ? lack : "");
	return work;
}

#define FIX(condition, format, ...) \
	((condition) ? writer_printf(&writer, "    " format "\n", ##__VA_ARGS__) : (void)0)

static void fix_driver(const struct health *health)
{
	FIX(*health->unbound && !health->has_gpu, "%s",
	    !health->driver_is_loaded ?
		    "Load the driver: sudo modprobe i915, or from Lunar Lake on: sudo modprobe xe" :
		    "The driver has not taken it. For why, see: sudo dmesg | grep -wE 'i915|xe'\n    It may need the other driver, force_probe, a newer kernel, or nomodeset taken off the command line.");
	FIX(!*health->unbound && !health->has_gpu,
	    "There is no GPU to watch. For a simulated one, in the source tree: make demo");
}

/* Lists what the module cannot trace on this machine, or returns NULL. */
static const char *lack_of_module(const struct health *health)
{
	static char lack[512];
	char name[EVENT_NAME_SIZE];

	if (!knows_engines(health))
		TEXT_APPEND(lack, "engines, and so busy and run times");
	for_each_bit(id,
		     lost_by_btf(health) | lost_by_switches(health) | health->unavailable.events)
		TEXT_APPEND(lack, "%s%s", *lack ? ", " : "", event_name(name, id));
	return *lack ? lack : NULL;
}

/* The same for tracefs, which has none of the events that kprobes alone give unless a probe stands in. */
static const char *lack_of_tracefs(const struct health *health)
{
	uint64_t by_kprobes = health->btf_is_checked && !lost_by_switches(health) &&
					      health->has_kprobe_events ?
				      probes_events(&health->btf) :
				      0;
	static char lack[512];
	char name[EVENT_NAME_SIZE];

	if (!(by_kprobes & EVENT_BIT(HANDOVER)))
		TEXT_APPEND(lack, "busy and run times, ");
	for_each_bit(id,
		     health->driver->events & ~probes_traced_events(health->driver) & ~by_kprobes)
		TEXT_APPEND(lack, "%s, ", event_name(name, id));
	if (health->driver == DRIVER_I915)
		TEXT_APPEND(lack, I915_TRACE_PROMPT_WORD ", ");
	lack[strlen(lack) - strlen(", ")] = '\0';
	TEXT_APPEND(lack, " (from tracefs)");
	return lack;
}

static void tell_of_lockdown(const struct health *health, bool with_tracefs)
{
	if (health->lockdown == LOCKDOWN_INTEGRITY && with_tracefs)
		writer_printf(
			&writer,
			"    Lockdown closes debugfs even to a signed module, so record and cat use tracefs.\n"
			"    There is no need to turn Secure Boot off, unless you need what they are without.\n");
	else if (health->lockdown == LOCKDOWN_CONFIDENTIALITY)
		writer_printf(
			&writer,
			"    This lockdown closes debugfs and tracefs, so there are no events. top still gives each process's\n"
			"    busy time and memory. For the rest, boot with lockdown=integrity, which Secure Boot allows.\n");
}

static bool judge_tracing(const struct health *health)
{
	bool has_module = health->module_is_loaded || health->module_is_installed,
	     may_trace = health->has_gpu && health->user.is_root;
	bool with_module = may_trace && has_module && health->has_debugfs && !health->lockdown;
	bool may_use_tracefs = health->has_tracefs && health->lockdown != LOCKDOWN_CONFIDENTIALITY;
	bool with_tracefs = may_trace && may_use_tracefs,
	     wants_module = !has_module && !health->lockdown;
	bool work = verdict("record, cat", with_module || with_tracefs,
			    with_module ? lack_of_module(health) : lack_of_tracefs(health));

	verdict("events, load", with_module, NULL);
	if (!health->has_gpu)
		return false;
	FIX(!health->user.is_root, "Run them with sudo.");
	tell_of_lockdown(health, may_use_tracefs);
	FIX(wants_module && !health->has_headers,
	    "Install the kernel's headers. On Debian: sudo apt install linux-headers-%s",
	    health->release);
	FIX(wants_module, "%s", MODULE_HOW_TO_BUILD);
	FIX(!health->has_debugfs && !health->lockdown,
	    "Mount debugfs: sudo mount -t debugfs debugfs /sys/kernel/debug");
	FIX(!health->has_tracefs && !with_module,
	    "Mount tracefs: sudo mount -t tracefs tracefs /sys/kernel/tracing");
	FIX(health->ftrace_is_off, "Switch ftrace on: sudo sysctl kernel.ftrace_enabled=1");
	FIX(health->kprobes_are_off,
	    "Switch kprobes on: echo 1 | sudo tee " DEBUGFS "/kprobes/enabled");
	FIX(health->has_btf && !health->btf_is_checked,
	    "This kernel's BTF may be too new for the installed libbpf. Update that.");
	FIX(!health->has_btf, "For engines, boot a kernel with CONFIG_DEBUG_INFO_BTF_MODULES=y.");
	FIX(lost_by_btf(health) || (health->btf_is_checked && !knows_engines(health)),
	    "This kernel's %s differs from what this release expects. Update i915-trace, or report the lines above.",
	    health->driver->name);
	return work && with_module;
}

static const char *how_to_gain(const struct health *health)
{
	return health->user.is_root ? "Give this container CAP_SYS_ADMIN" : "Run it with sudo";
}

static bool judge_top(const struct health *health)
{
	bool has_pmu = *health->gpu.pmu && may_use_pmu(health);

	if (!verdict("top", health->has_gpu,
		     !has_pmu		   ? "the GPU's own counters" :
		     !health->user.is_root ? "other users' processes" :
					     NULL))
		return false;
	FIX(!*health->gpu.pmu,
	    "It has no PMU, as under an older xe or for an SR-IOV function. Choose any other with -d.");
	FIX(!may_use_pmu(health), "%s, or: sudo sysctl kernel.perf_event_paranoid=0",
	    how_to_gain(health));
	FIX(has_pmu && !health->user.is_root, "Run it with sudo.");
	return true;
}

static bool judge_oa(const struct health *health)
{
	bool has_oa = !isnan(health->oa_paranoid);
	bool may_try = health->has_gpu && has_oa && may_use_oa(health) && health->may_open_card;
	int err = may_try && !*sysfs_root() ? oa_sampler_try(&health->gpu) : 0;
	bool work = verdict("oa record", may_try && !err, NULL);

	if (!health->has_gpu)
		return false;
	for (const char *line = err ? error_message() : ""; *line; line += *line == '\n') {
		writer_printf(&writer, "    %.*s\n", (int)strcspn(line, "\n"), line);
		line += strcspn(line, "\n");
	}
	FIX(!has_oa, "This driver has no OA support.");
	FIX(has_oa && !may_use_oa(health), "%s, or: sudo sysctl dev.%s.%s=0", how_to_gain(health),
	    health->driver->name, basename(health->driver->paranoid));
	FIX(!health->may_open_card,
	    "To open the card, run it with sudo, or log in again after: sudo adduser $USER video");
	return work;
}

struct arguments {
	const char *device;
	const char *output;
	bool checks;
	bool without_module;
};

static int parse_arguments(struct arguments *arguments, int argc, char **argv)
{
	static const struct option options[] = {
		{ "device", required_argument, NULL, 'd' },
		{ "check", no_argument, NULL, 'C' },
		{ "output", required_argument, NULL, 'o' },
		{ "no-module", no_argument, NULL, 'M' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "d:o:", options)) != -1) {
		if (option == 'd')
			arguments->device = optarg;
		if (option == 'o')
			arguments->output = optarg;
		arguments->checks |= option == 'C';
		arguments->without_module |= option == 'M';
	}
	if (!arguments->checks && (arguments->output || arguments->without_module))
		return fail(EINVAL, "--output and --no-module are for --check");
	if (arguments->output && !strcmp(arguments->output, "-"))
		return fail(EINVAL, "--output takes a file; the comparisons are printed anyway");
	return optind < argc ? fail(EINVAL, "doctor takes no file") : 0;
}

/* Returns whether every command will work. */
static bool examine(const struct health *health)
{
	bool all_work;

	check_gpu(health);
	fix_driver(health);
	check_machine(health);
	writer_printf(&writer, "\n");
	all_work = judge_tracing(health);
	all_work &= judge_top(health);
	all_work &= judge_oa(health);
	verdict("whatever reads a file", true, NULL);
	return all_work;
}

/* The findings are far less than a buffer, so they are all still in it. */
static int check_figures(const struct health *health, const struct arguments *arguments)
{
	static struct writer saved;
	const char *path = arguments->output;
	int ret;

	writer_init(&saved, -1);
	ret = path ? cli_open_draft(&saved, path) : 0;
	if (ret)
		return ret;
	writer_write(&saved, writer.buffer, writer.next - writer.buffer);
	writer_flush(&writer);

	ret = doctor_check(health, arguments->without_module, &writer, path ? &saved : NULL);
	if (!path)
		return ret;
	if (ret < 0)
		writer_printf(&saved, "\nThe check could not be made: %s\n", error_message());
	ret = cli_close_draft(&saved, path, cli_interrupted() ? MIN(ret, 0) : 0) ?: ret;
	return saved.error ? fail(saved.error, "cannot write %s: %s", path, strerror(saved.error)) :
			     ret;
}

static int run(int argc, char **argv)
{
	struct arguments arguments = { 0 };
	struct health health;
	int ret;

	if (parse_arguments(&arguments, argc, argv))
		return cli_usage_failure();
	if (health_examine(&health, arguments.device))
		return cli_failure();

	writer_init(&writer, STDOUT_FILENO);
	ret = !examine(&health);
	if (arguments.checks)
		ret = check_figures(&health, &arguments);
	return cli_finish_output(&writer, MIN(ret, 0)) ?: ret > 0;
}

const struct command doctor_command = { "doctor", "check this machine, and say what to mend", usage,
					run };
