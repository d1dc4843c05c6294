// SPDX-License-Identifier: MIT
#include "analysis/memory/leaks.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"

/* Fewer buffers than this may as well be one that is made again and again, each time larger. */
#define PILE_MIN    4
#define SIZES_SHOWN 3

const struct column leak_columns[] = {
	{ "time_ns", .page_heading = "", .link_length = "duration_ns" },
	{ "explanation", .page_heading = "" },
	{ 0 },
};

struct size_count {
	uint64_t key; /* the size */
	uint64_t count;
	UT_hash_handle hh;
};

/* What it took while it grew, and still had at the end. */
struct pile {
	uint64_t buffers;
	uint64_t bytes;
	uint64_t unused;
	struct size_count *sizes;
};

static void pile_up(struct pile *pile, const struct hold *holds, const struct trend *trend)
{
	for (const struct hold *hold = holds; hold; hold = hold->next) {
		struct size_count *size;

		if (hold->since_ns < trend->begin_ns || hold->since_ns > trend->end_ns)
			continue;
		pile->buffers++;
		pile->bytes += hold->size;
		pile->unused += !hold->was_used_again;
		size = hash_find(pile->sizes, hold->size);
		if (!size) {
			size = xalloc(sizeof(*size));
			size->key = hold->size;
			hash_add(pile->sizes, size);
		}
		size->count++;
	}
}

static int by_bytes(const struct size_count *a, const struct size_count *b)
{
	return COMPARE(b->key * b->count, a->key * a->count) ?: COMPARE(b->key, a->key);
}

static void describe_sizes(struct figure *list, struct pile *pile, struct sentence *sentence)
{
	size_t count = 0;

	HASH_SORT(pile->sizes, by_bytes);
	for (const struct size_count *size = pile->sizes; size && count < SIZES_SHOWN;
	     size = size->hh.next) {
		struct figure *row = figure_group(list, NULL);

		figure_number(row, "size_bytes", size->key, BASIS_MEASURED);
		figure_number(row, "count", size->count, BASIS_MEASURED);
		TEXT_APPEND(sentence->text, "%s %" PRIu64 " of %s", count++ ? "," : ":",
			    size->count, phrase_bytes(size->key).text);
	}
	TEXT_APPEND(sentence->text, "%s.", HASH_COUNT(pile->sizes) > count ? ", and others" : "");
}

static void describe_leak(struct figure *row, const struct account *account, struct pile *pile,
			  enum basis basis, bool knows_use)
{
	const struct trend *trend = &account->level.trend;
	struct sentence sentence = { "" };

	figure_process(row, account->process);
	figure_number(row, "time_ns", trend->begin_ns, BASIS_MEASURED);
	figure_number(row, "duration_ns", trend->end_ns - trend->begin_ns, BASIS_MEASURED);
	figure_real(row, "bytes_per_s", round(trend->bytes_per_s), basis);
	figure_number(row, "bytes", pile->bytes, basis);
	figure_number(row, "buffers", pile->buffers, basis);
	figure_number(row, "never_used_again", pile->unused, MIN(basis, measured_if(knows_use)));

	TEXT_APPEND(sentence.text,
		    "%s grew by %s a second for %s, without levelling off. Of the buffers that it "
		    "took in that time, it kept %" PRIu64,
		    phrase_process(account->process).text,
		    phrase_marked(phrase_bytes((uint64_t)fmin(trend->bytes_per_s, 1e19)),
				  basis == BASIS_INFERRED)
			    .text,
		    phrase_duration(trend->end_ns - trend->begin_ns).text, pile->buffers);
	describe_sizes(figure_list(row, "sizes"), pile, &sentence);
	if (knows_use)
		TEXT_APPEND(sentence.text, " The GPU never used %" PRIu64 " of them again.",
			    pile->unused);
	figure_text(row, "explanation", sentence.text);
}

static int by_rate(const struct account *a, const struct account *b)
{
	return COMPARE(b->level.trend.bytes_per_s, a->level.trend.bytes_per_s);
}

void leaks_describe(struct ledger *ledger, enum basis basis, struct figure *list)
{
	HASH_SORT(ledger->accounts, by_rate);
	for (const struct account *account = ledger->accounts;
	     account && account->level.trend.bytes_per_s; account = account->hh.next) {
		struct pile pile = { 0 };

		pile_up(&pile, account->holds, &account->level.trend);
		pile_up(&pile, account->released, &account->level.trend);
		if (pile.buffers >= PILE_MIN)
			describe_leak(figure_group(list, NULL), account, &pile, basis,
				      ledger->inventories);
		hash_free(pile.sizes, free);
	}
}
