// SPDX-License-Identifier: MIT
#include "analysis/scope.h"

void scope_begin(struct scope *scope, uint64_t time_ns)
{
	const struct report_filter *filter = scope->filter;

	scope->start_ns = time_ns;
	if (__builtin_add_overflow(time_ns, filter->from_ns, &scope->from_ns))
		scope->from_ns = NO_TIME;
	if (!filter->to_ns || __builtin_add_overflow(time_ns, filter->to_ns, &scope->to_ns))
		scope->to_ns = NO_TIME;
	scope->coverage.start_ns = time_ns;
	scope->coverage.from_ns = scope->from_ns;
	scope->coverage.to_ns = scope->to_ns;
}

void scope_finish(struct scope *scope)
{
	scope->duration_ns = MAX(MIN(scope->last_ns, scope->to_ns), scope->from_ns) -
			     scope->from_ns;
	scope->execution_ns = scope->duration_ns;
	if (!scope->coverage.has_mask)
		return;
	coverage_finish(&scope->coverage, scope->last_ns);
	scope->captured = scope->coverage.captured;
	scope->execution_ns = scope->coverage.execution_ns ?: scope->duration_ns;
}
