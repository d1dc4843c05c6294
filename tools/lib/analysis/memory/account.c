// SPDX-License-Identifier: MIT
#include "analysis/memory/account.h"

#include "base/util.h"

/* An exit gets rid of half of everything within the first, and makes nothing new after the second. */
#define FALL_BEGUN_NS (500 * NS_PER_MS)
#define FALL_MAX_NS   (3 * NS_PER_S)
/* What is left after an exit, because it is shared or its end was lost, is less than one in this many. */
#define REMAINS_PARTS 10

void level_set(struct level *level, uint64_t bytes, bool is_at_start)
{
	level->bytes = bytes;
	level->peak_bytes = is_at_start ? bytes : MAX(level->peak_bytes, bytes);
	if (is_at_start)
		level->start_bytes = bytes;
}

static void free_holds(struct hold **list)
{
	for (struct hold *hold = *list, *next; hold; hold = next) {
		next = hold->next;
		free(hold);
	}
	*list = NULL;
}

static void forget_fall(struct account *account)
{
	account->fall_ns = 0;
	free_holds(&account->released);
}

static bool has_fallen_far(const struct account *account)
{
	return account->level.bytes < account->fall_bytes / 2;
}

static void set_bytes(struct account *account, uint64_t bytes, uint64_t time_ns, bool is_at_start)
{
	if (is_at_start || !account->level.bytes) {
		curve_begin(&account->curve, time_ns, bytes);
		forget_fall(account);
	} else {
		curve_change(&account->curve, time_ns, bytes);
	}
	level_set(&account->level, bytes, is_at_start);
}

void account_take(struct account *account, struct hold *hold, uint64_t time_ns, bool is_at_start)
{
	if (!has_fallen_far(account) || time_ns - account->fall_ns > FALL_MAX_NS)
		forget_fall(account);
	DL_APPEND(account->holds, hold);
	set_bytes(account, account->level.bytes + hold->size, time_ns, is_at_start);
}

void account_release(struct account *account, struct hold *hold, uint64_t time_ns, bool is_at_start)
{
	if (!has_fallen_far(account) && time_ns - account->fall_ns > FALL_BEGUN_NS)
		forget_fall(account);
	if (!account->fall_ns) {
		account->fall_ns = time_ns;
		account->fall_bytes = account->level.bytes;
	}
	DL_DELETE(account->holds, hold);
	DL_APPEND(account->released, hold);
	set_bytes(account, account->level.bytes - hold->size, time_ns, is_at_start);
	if (account->level.bytes)
		return;

	account->trend = curve_trend(&account->curve, account->fall_ns ?: time_ns);
	if (!account->trend.bytes_per_s)
		forget_fall(account);
}

void account_finish(struct account *account, uint64_t end_ns)
{
	if (account->level.bytes) {
		if (account->level.bytes >= account->fall_bytes / REMAINS_PARTS)
			forget_fall(account);
		account->trend = curve_trend(&account->curve, account->fall_ns ?: end_ns);
	}
	account->level.growth_bytes = account->trend.growth_bytes;
}

void account_free(struct account *account)
{
	free_holds(&account->holds);
	free_holds(&account->released);
	free(account);
}
