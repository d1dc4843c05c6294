// SPDX-License-Identifier: MIT
/* Compiles postfix equations into steps, each of which fills one slot. Equal steps are shared. */
#include "oa/equations.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define SLOTS_MAX	8192
#define METRICS_MAX	1024
#define STACK_MAX	128
#define DEPTH_MAX	32
#define CORES_PER_SLICE 4

/* An operand is a slot index, UNKNOWN if the stream lacks it, or BANK(i) until READ consumes it. */
#define UNKNOWN (-1)
#define BANK(i) (-2 - (int)(i))

struct compiler {
	const struct metric_set *set;
	const struct oa_device *device;
	const struct oa_format *format;
	struct step steps[SLOTS_MAX]; /* one for each slot */
	union number slots[SLOTS_MAX];
	bool is_real[SLOTS_MAX];
	int count;
	bool overflowed;
	int metric_slots[METRICS_MAX];
	bool compiled[METRICS_MAX];
	int depth;
};

static const struct {
	const char *name;
	unsigned int first;
	unsigned int count;
} banks[] = {
	{ "A", OA_A, OA_B - OA_A }, { "PEC", OA_A, OA_B - OA_A }, { "B", OA_B, 8 },
	{ "C", OA_C, 8 },	    { "GPU_TIME", OA_TICKS, 1 },  { "GPU_CLOCK", OA_CLOCKS, 1 },
	{ "PERFCNT", 0, 0 },
};

/* As in IGT, UADD, USUB and UMUL with a real operand compute in reals, then truncate the result. */
static const struct symbol {
	const char *name;
	enum operation operation;
	enum operation in_reals;
} operators[] = {
	{ "UADD", OP_UADD, OP_FADD }, { "USUB", OP_USUB, OP_FSUB }, { "UMUL", OP_UMUL, OP_FMUL },
	{ "UDIV", OP_UDIV, 0 },	      { "UMIN", OP_UMIN, 0 },	    { "<<", OP_SHL, 0 },
	{ ">>", OP_SHR, 0 },	      { "AND", OP_AND, 0 },	    { "UGT", OP_UGT, 0 },
	{ "UGTE", OP_UGTE, 0 },	      { "ULT", OP_ULT, 0 },	    { "ULTE", OP_ULTE, 0 },
	{ "&&", OP_BOTH, 0 },	      { "FADD", OP_FADD, 0 },	    { "FSUB", OP_FSUB, 0 },
	{ "FMUL", OP_FMUL, 0 },	      { "FDIV", OP_FDIV, 0 },	    { "FMAX", OP_FMAX, 0 },
};

static bool is_constant(const struct compiler *compiler, int slot)
{
	return slot >= 0 && compiler->steps[slot].operation == OP_CONSTANT;
}

static int add_slot(struct compiler *compiler, struct step step, union number value, bool is_real)
{
	int slot = compiler->count;

	for (int i = 0; i < compiler->count; i++) {
		const struct step *old = &compiler->steps[i];

		if (old->operation == step.operation && old->a == step.a && old->b == step.b &&
		    compiler->is_real[i] == is_real && compiler->slots[i].whole == value.whole)
			return i;
	}
	compiler->overflowed |= slot == SLOTS_MAX;
	if (compiler->overflowed)
		return UNKNOWN;

	step.to = compiler->count++;
	compiler->steps[slot] = step;
	compiler->slots[slot] = value;
	compiler->is_real[slot] = is_real;
	return slot;
}

static int constant(struct compiler *compiler, uint64_t value)
{
	return add_slot(compiler, (struct step){ 0 }, (union number){ value }, false);
}

static int emit(struct compiler *compiler, enum operation operation, int a, int b)
{
	bool is_real = operation == OP_TO_REAL || operation >= OP_FADD;
	union number folded[3] = { 0 };

	if (a < 0 || b < 0)
		return UNKNOWN;
	if (!is_constant(compiler, a) || !is_constant(compiler, b))
		return add_slot(compiler, (struct step){ operation, 0, a, b }, folded[0], is_real);

	folded[1] = compiler->slots[a];
	folded[2] = compiler->slots[b];
	equations_run_steps(&(struct step){ operation, 0, 1, 2 }, 1, folded, NULL);
	return add_slot(compiler, (struct step){ 0 }, folded[0], is_real);
}

static bool is_real_slot(const struct compiler *compiler, int slot)
{
	return slot >= 0 && compiler->is_real[slot];
}

static int convert(struct compiler *compiler, int slot, bool real)
{
	return is_real_slot(compiler, slot) == real ?
		       slot :
		       emit(compiler, real ? OP_TO_REAL : OP_TO_WHOLE, slot, slot);
}

static int apply(struct compiler *compiler, const struct symbol *op, int a, int b)
{
	bool mixed = op->in_reals && (is_real_slot(compiler, a) || is_real_slot(compiler, b));
	enum operation operation = mixed ? op->in_reals : op->operation;
	int slot;

	a = convert(compiler, a, operation >= OP_FADD);
	b = convert(compiler, b, operation >= OP_FADD);
	slot = emit(compiler, operation, a, b);
	return mixed ? convert(compiler, slot, false) : slot;
}

static int read_counter(struct compiler *compiler, int bank, int index_slot)
{
	__uint128_t index = compiler->slots[index_slot].whole;
	unsigned int at = banks[bank].first + (unsigned int)index;

	if (index >= banks[bank].count || !compiler->format ||
	    !oa_format_has(compiler->format, at) ||
	    strcmp(banks[bank].name, oa_bank_name(compiler->format, at)) != 0)
		return UNKNOWN;
	return add_slot(compiler, (struct step){ OP_READ, 0, at, 0 }, (union number){ 0 }, false);
}

static uint64_t subslice_mask(const struct oa_device *device)
{
	unsigned int bits = oa_platform_of(device->pci_id)->subslice_bits;
	uint64_t mask = 0;

	for (unsigned int slice = 0; slice < OA_SLICES_MAX && slice * bits < 64; slice++)
		mask |= device->subslice_masks[slice] << slice * bits;
	return mask;
}

/* Returns false if @name is not a device variable. */
static bool device_value(struct compiler *compiler, const char *name, int *slot)
{
	const struct oa_device *device = compiler->device;
	uint64_t subslices = subslice_mask(device),
		 threads = oa_platform_of(device->pci_id)->eu_threads;
	const struct {
		const char *name;
		uint64_t value;
		bool is_topology;
	} values[] = {
		{ "GpuTimestampFrequency", device->timestamp_hz, false },
		{ "GpuMinFrequency", device->min_hz, false },
		{ "GpuMaxFrequency", device->max_hz, false },
		{ "SkuRevisionId", device->revision, false },
		{ "QueryMode", 0, false },
		{ "EuThreadsCount", threads, false },
		{ "VectorEngineThreadsCount", threads, false },
		{ "EuCoresTotalCount", device->eus, true },
		{ "VectorEngineTotalCount", device->eus, true },
		{ "EuSlicesTotalCount", __builtin_popcount(device->slice_mask), true },
		{ "EuSubslicesTotalCount", __builtin_popcountll(subslices), true },
		{ "EuDualSubslicesTotalCount", __builtin_popcountll(subslices), true },
		{ "XeCoreTotalCount", __builtin_popcountll(subslices), true },
		{ "SliceMask", device->slice_mask, true },
		{ "SubsliceMask", subslices, true },
		{ "DualSubsliceMask", subslices, true },
		{ "XeCoreMask", subslices, true },
	};
	unsigned int slice, core;
	int parts;

	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		if (!strcmp(name, values[i].name)) {
			*slot = values[i].is_topology && !device->has_topology ?
					UNKNOWN :
					constant(compiler, values[i].value);
			return true;
		}
	}

	/* From DG2 on, the kernel reports one slice, but the XML has a slice for every four cores. */
	parts = sscanf(name, "GtSlice%2uXeCore%1u", &slice, &core);
	if (parts < 1 || slice >= OA_SLICES_MAX)
		return false;
	subslices = device->subslice_masks[0] >> CORES_PER_SLICE * slice &
		    ((1u << CORES_PER_SLICE) - 1);
	*slot = device->has_topology ?
			constant(compiler, parts == 2 ? subslices >> core & 1 : !!subslices) :
			UNKNOWN;
	return true;
}

static int compile_metric(struct compiler *compiler, size_t index);

/* NOLINTBEGIN(misc-no-recursion): a metric may use another, down to DEPTH_MAX */
static int compile_operand(struct compiler *compiler, const char *word, int *slot)
{
	const struct metric_set *set = compiler->set;
	union number value = { 0 };
	char *end;

	for (size_t i = 0; i < ARRAY_SIZE(banks); i++) {
		*slot = BANK(i);
		if (!strcmp(word, banks[i].name))
			return 0;
	}
	if (*word == '$' && device_value(compiler, word + 1, slot))
		return 0;
	for (size_t i = 0; *word == '$' && set && i < set->metric_count; i++) {
		if (!strcmp(word + 1, set->metrics[i].symbol)) {
			int err = compile_metric(compiler, i);

			*slot = compiler->metric_slots[i];
			return err;
		}
	}

	/* Xe2's sets also count engines, pipes and cache banks, which no recording describes. */
	*slot = UNKNOWN;
	if (!fnmatch("$*TotalCount", word, 0))
		return 0;

	if (!strcmp(word, "true"))
		word = "1";
	if (strchr(word, '.'))
		value.real = strtod(word, &end);
	else
		value.whole = strtoull(word, &end, strncmp(word, "0x", 2) ? 10 : 16);
	*slot = add_slot(compiler, (struct step){ 0 }, value, strchr(word, '.'));
	return *end ? fail(EINVAL, "'%.40s' is no number, operator or known name", word) : 0;
}

static int compile_word(struct compiler *compiler, const char *word, int *stack, int *height)
{
	const struct symbol *op = operators;
	int *top = stack + *height;

	while (op < operators + ARRAY_SIZE(operators) && strcmp(word, op->name) != 0)
		op++;
	if (op == operators + ARRAY_SIZE(operators) && strcmp(word, "READ") != 0)
		return *height == STACK_MAX ? fail(E2BIG, "it nests too deeply") :
					      compile_operand(compiler, word, &stack[(*height)++]);
	if (*height < 2)
		return fail(EINVAL, "%s lacks an operand", word);

	if (strcmp(word, "READ") != 0 && top[-2] >= UNKNOWN && top[-1] >= UNKNOWN)
		top[-2] = apply(compiler, op, top[-2], top[-1]);
	else if (!strcmp(word, "READ") && top[-2] < UNKNOWN && is_constant(compiler, top[-1]))
		top[-2] = read_counter(compiler, BANK(top[-2]), top[-1]);
	else
		return fail(EINVAL, "%s has the wrong kind of operand", word);
	--*height;
	return 0;
}

static int compile(struct compiler *compiler, const char *equation, int *slot)
{
	char *copy = xasprintf("%s", equation), *rest = copy, *word;
	int stack[STACK_MAX] = { UNKNOWN }, height = 0, err = 0;

	while (!err && !compiler->overflowed && (word = strtok_r(rest, " \t\r\n", &rest)))
		err = compile_word(compiler, word, stack, &height);
	free(copy);
	*slot = stack[0];
	if (compiler->overflowed)
		return fail(E2BIG, "the set has more than %d steps", SLOTS_MAX);
	return err || (height == 1 && *slot >= UNKNOWN) ?
		       err :
		       fail(EINVAL, "its equation does not leave exactly one value");
}

static int compile_metric(struct compiler *compiler, size_t index)
{
	const struct metric *metric = &compiler->set->metrics[index];
	bool is_real = !strcmp(metric->data_type, "float") || !strcmp(metric->data_type, "double");
	int slot, err;

	if (compiler->compiled[index])
		return 0;
	if (compiler->depth == DEPTH_MAX)
		return fail(ELOOP, "its definition is circular");

	compiler->depth++;
	err = compile(compiler, metric->equation, &slot);
	compiler->depth--;
	compiler->metric_slots[index] = err ? UNKNOWN : convert(compiler, slot, is_real);
	compiler->compiled[index] = !err;
	return err;
}
/* NOLINTEND(misc-no-recursion) */

/* An availability that cannot be evaluated, for lack of a topology, counts as true. */
static int holds(struct compiler *compiler, const char *availability)
{
	int slot = UNKNOWN, err = *availability ? compile(compiler, availability, &slot) : 0;

	slot = err ? UNKNOWN : convert(compiler, slot, false);
	return err ?: !is_constant(compiler, slot) || compiler->slots[slot].whole;
}

int equation_holds(const char *availability, const struct oa_device *device)
{
	struct compiler *compiler = xalloc(sizeof(*compiler));
	int ret;

	compiler->device = device;
	ret = holds(compiler, availability);
	free(compiler);
	return ret;
}

static int add_result(struct compiler *compiler, struct equations *equations, size_t index)
{
	const struct metric *metric = &compiler->set->metrics[index];
	int ret = compile_metric(compiler, index) ?: holds(compiler, metric->availability);
	int slot = compiler->metric_slots[index];

	if (ret < 0)
		return fail(
			-ret,
			"cannot compile %.64s of the set %.64s: %s\nCheck that the XML is IGT's, unchanged.",
			metric->symbol, compiler->set->symbol, error_message());

	/* A metric that only a query can read exists on the device, so list it as unknown. */
	if (ret || slot == UNKNOWN)
		equations->results[equations->result_count++] = (struct result){
			metric, slot >= 0 ? &equations->slots[slot] : NULL,
			is_real_slot(compiler, slot),
			.is_percent = slot >= 0 && !strcmp(metric->units, "percent")
		};
	return 0;
}

int equations_compile(struct equations *equations, const struct metric_set *set,
		      const struct oa_device *device, const struct oa_format *format)
{
	struct compiler *compiler;
	int err = 0;

	*equations = (struct equations){ 0 };
	if (set->metric_count > METRICS_MAX)
		return fail(E2BIG, "the set %.64s has more than %d metrics", set->symbol,
			    METRICS_MAX);

	compiler = xalloc(sizeof(*compiler));
	compiler->set = set;
	compiler->device = device;
	compiler->format = format;
	equations->results = xalloc(set->metric_count * sizeof(*equations->results));
	equations->slots = xalloc(sizeof(compiler->slots));
	for (size_t i = 0; !err && i < set->metric_count; i++)
		err = add_result(compiler, equations, i);

	memcpy(equations->slots, compiler->slots, compiler->count * sizeof(*equations->slots));
	equations->steps = xalloc(compiler->count * sizeof(*equations->steps));
	for (int slot = 0; slot < compiler->count; slot++)
		if (!is_constant(compiler, slot))
			equations->steps[equations->step_count++] = compiler->steps[slot];
	free(compiler);
	return err;
}

void equations_free(struct equations *equations)
{
	free(equations->results);
	free(equations->steps);
	free(equations->slots);
}
