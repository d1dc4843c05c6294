// SPDX-License-Identifier: MIT
#include "analysis/memory/account.h"

static void free_holds(struct hold **list)
{
	for (struct hold *hold = *list, *next; hold; hold = next) {
		next = hold->next;
		free(hold);
	}
	*list = NULL;
}

static void set_bytes(struct account *account, uint64_t bytes, uint64_t time_ns, bool is_at_start)
{
	uint64_t fall_ns = account->level.fall_ns;

	level_set(&account->level, bytes, time_ns, is_at_start);
	if (!fall_ns || account->level.fall_ns != fall_ns)
		free_holds(&account->released);
}

void account_take(struct account *account, struct hold *hold, uint64_t time_ns, bool is_at_start)
{
	DL_APPEND(account->holds, hold);
	set_bytes(account, account->level.bytes + hold->size, time_ns, is_at_start);
}

void account_release(struct account *account, struct hold *hold, uint64_t time_ns, bool is_at_start)
{
	set_bytes(account, account->level.bytes - hold->size, time_ns, is_at_start);
	DL_DELETE(account->holds, hold);
	DL_APPEND(account->released, hold);
	if (!account->level.bytes && !account->level.trend.bytes_per_s)
		free_holds(&account->released);
}

void account_finish(struct account *account, uint64_t end_ns)
{
	level_finish(&account->level, end_ns);
	if (!account->level.fall_ns)
		free_holds(&account->released);
}

void account_free(struct account *account)
{
	free_holds(&account->holds);
	free_holds(&account->released);
	free(account);
}
