/* SPDX-License-Identifier: MIT */
/* uthash with a faster hash function. Every key must be one 64-bit word. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <err.h>
#include <stdint.h>
#include <string.h>

#include "base/util.h"

static inline unsigned int hash_word(const void *key)
{
	uint64_t word;

	memcpy(&word, key, sizeof(word));
	word = (word ^ word >> 32) * 0x9e3779b97f4a7c15;
	return word >> 32;
}

/* Hashes a string to a key. Callers do not detect collisions. */
static inline uint64_t hash_text(const char *text)
{
	uint64_t key = 0xcbf29ce484222325;

	for (; *text; text++)
		key = (key ^ (unsigned char)*text) * 0x100000001b3;
	return key;
}

#define HASH_FUNCTION(key, size, hash) ((hash) = hash_word(key))
#define uthash_fatal(message)	       errx(1, "out of memory")

#include <uthash.h>
#include <utlist.h>

/* For items that have "uint64_t key" and "UT_hash_handle hh". */
#define hash_find(table, wanted)                                              \
	({                                                                    \
		uint64_t hash_key = (wanted);                                 \
		typeof(*(table)) *hash_item;                                  \
		HASH_FIND(hh, table, &hash_key, sizeof(hash_key), hash_item); \
		hash_item;                                                    \
	})
#define hash_add(table, item) HASH_ADD(hh, table, key, sizeof(uint64_t), item)

/* clang's analyser cannot tell that only the first item has no predecessor, so hide HASH_DEL. */
#ifdef __clang_analyzer__
void *hash_without(void *table, void *item);
#define hash_remove(table, item) ((table) = hash_without(table, item))
#else
#define hash_remove(table, item) HASH_DEL(table, item)
#endif

/* Returns a new item if @table has under @max. Otherwise removes the oldest, and returns that as it is. */
#define hash_recycle(table, max)                                                        \
	({                                                                              \
		typeof(table) hash_oldest = HASH_COUNT(table) < (max) ? NULL : (table); \
		if (hash_oldest)                                                        \
			hash_remove(table, hash_oldest);                                \
		hash_oldest ?: (typeof(table))xalloc(sizeof(*(table)));                 \
	})

/* Frees the table, and each item with @free_item. */
#define hash_free(table, free_item)                           \
	do {                                                  \
		typeof(table) hash_item = (table), hash_next; \
		HASH_CLEAR(hh, table);                        \
		for (; hash_item; hash_item = hash_next) {    \
			hash_next = hash_item->hh.next;       \
			free_item(hash_item);                 \
		}                                             \
	} while (0)

#endif
