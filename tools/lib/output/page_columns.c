// SPDX-License-Identifier: MIT
/*
 * The data is each column in turn, and then the texts, each with a NUL after it. A number is in
 * groups of seven bits, the lowest first. Most are stored as a difference from an earlier one, with
 * the sign in the lowest bit, which leaves long runs of the same byte to compress.
 */
#include "output/page_columns.h"

#include <archive.h>
#include <archive_entry.h>

#include "base/text.h"

#define SLOTS 1024

/* Past this much text, a sentence is kept only for an item that is much longer than its track's mean. */
#define TEXT_BYTES_FREE ((size_t)8 << 20)
#define SENTENCE_MIN	48
#define LONG_ITEM_TIMES 2

enum coding {
	PLAIN,
	STEP, /* from the item before */
	SLOT, /* from the last item whose ctx was the same, modulo SLOTS */
	REAL, /* the eight bytes of a double */
};

enum {
	BEGIN,
	LENGTH, /* plus one, or 0 if it had not ended */
	SERIAL,
	DEPENDENT,
	PROCESS, /* this and the next are an index plus one, or 0 */
	ENGINE,
	TID,
	PARAMS,
	BASES, /* two bits for each of the track's keys */
	FIXED_COLUMNS
};

static const struct {
	const char *key;
	enum coding coding;
} fixed[FIXED_COLUMNS] = {
	{ "begin", STEP },     { "length", PLAIN }, { "serial", STEP },
	{ "dependent", STEP }, { "owner", SLOT },   { "engine", SLOT },
	{ "tid", SLOT },       { "params", PLAIN }, { "bases", PLAIN },
};

struct bytes {
	uint8_t *data;
	size_t size;
	size_t capacity;
};

struct packed_column {
	enum coding coding;
	struct bytes bytes;
	uint64_t last[SLOTS];
};

struct packed_track {
	uint64_t count;
	double total_ns;
	struct packed_column columns[FIXED_COLUMNS + TRACK_KEYS_MAX];
};

struct known_text {
	uint64_t key;
	uint64_t number; /* from 1 */
	UT_hash_handle hh;
};

struct page_columns {
	struct packed_track **tracks; /* by place in tracks[]; NULL for one that has no items */
	size_t track_count;
	struct known_text *known;
	struct bytes texts;
};

struct page_columns *page_columns_new(void)
{
	return xalloc(sizeof(struct page_columns));
}

static void put_bytes(struct bytes *bytes, const void *data, size_t size)
{
	bytes->data = xextend(bytes->data, &bytes->capacity, bytes->size + size, 1);
	memcpy(bytes->data + bytes->size, data, size);
	bytes->size += size;
}

static void put_number(struct packed_column *column, unsigned int slot, uint64_t value)
{
	uint64_t *last = &column->last[column->coding == SLOT ? slot : 0];
	uint64_t step = value - *last, coded = step << 1 ^ -(step >> 63);
	uint8_t groups[10];
	size_t size = 0;

	*last = value;
	for (coded = column->coding == PLAIN ? value : coded; coded > 0x7f; coded >>= 7)
		groups[size++] = coded | 0x80;
	groups[size++] = coded;
	put_bytes(&column->bytes, groups, size);
}

/* Returns 0 for a sentence that is left out. */
static uint64_t number_of_text(struct page_columns *columns, const char *text, bool is_long_item)
{
	struct known_text *known = hash_find(columns->known, hash_text(text));

	if (known)
		return known->number;
	if (columns->texts.size > TEXT_BYTES_FREE && !is_long_item && strlen(text) >= SENTENCE_MIN)
		return 0;
	known = xalloc(sizeof(*known));
	known->key = hash_text(text);
	known->number = HASH_COUNT(columns->known) + 1;
	hash_add(columns->known, known);
	put_bytes(&columns->texts, text, strlen(text) + 1);
	return known->number;
}

static struct packed_track *track_of(struct page_columns *columns, const struct item *item)
{
	size_t place = item->track - tracks;
	struct packed_track *track;

	columns->tracks = xextend(columns->tracks, &columns->track_count, place, sizeof(void *));
	if (columns->tracks[place])
		return columns->tracks[place];

	track = columns->tracks[place] = xalloc(sizeof(*track));
	for (size_t i = 0; i < FIXED_COLUMNS; i++)
		track->columns[i].coding = fixed[i].coding;
	for (size_t i = 0; item->track->keys[i]; i++)
		track->columns[FIXED_COLUMNS + i].coding =
			item->values[i].unit == UNIT_REAL	  ? REAL :
			!i || strstr(item->track->keys[i], "_ns") ? PLAIN :
								    SLOT;
	return track;
}

static uint64_t number_of_params(struct page_columns *columns, const struct span *span,
				 bool is_long_item)
{
	struct sentence params = { "" };

	PARAMS_JOIN(params.text, span->params);
	return *params.text ? number_of_text(columns, params.text, is_long_item) : 0;
}

void page_columns_add(struct page_columns *columns, const struct item *item, uint64_t origin_ns)
{
	struct packed_track *track = track_of(columns, item);
	bool has_ended = item->end_ns != NO_TIME, has_ctx = !strcmp(item->track->keys[0], "ctx");
	uint64_t length_ns = has_ended ? item->end_ns - MIN(item->begin_ns, item->end_ns) : 0;
	bool is_long = !has_ended ||
		       (double)length_ns * (double)track->count > LONG_ITEM_TIMES * track->total_ns;
	/* Only waits have a sentence each. */
	bool keeps_texts = is_long || item->track->owner != OF_THREAD;
	unsigned int slot = has_ctx && item->values->basis ? item->values->number % SLOTS : 0;
	uint64_t numbers[FIXED_COLUMNS] = {
		item->begin_ns - origin_ns,
		length_ns + has_ended,
		item->serial,
		item->dependent_serial,
		item->process ? item->process->index + 1 : 0,
		item->engine ? item->engine->index + 1 : 0,
		item->tid,
		item->span ? number_of_params(columns, item->span, is_long) : 0,
	};

	for (size_t i = 0; item->track->keys[i]; i++) {
		struct packed_column *column = &track->columns[FIXED_COLUMNS + i];
		const struct figure *value = &item->values[i];

		numbers[BASES] |= (uint64_t)value->basis << 2 * i;
		if (column->coding == REAL)
			put_bytes(&column->bytes, &value->real, sizeof(value->real));
		else if (value->basis && value->unit == UNIT_TEXT)
			put_number(column, slot, number_of_text(columns, value->text, keeps_texts));
		else
			put_number(column, slot, value->basis ? value->number : 0);
	}
	for (size_t i = 0; i < FIXED_COLUMNS; i++)
		put_number(&track->columns[i], slot, numbers[i]);
	track->count++;
	track->total_ns += (double)length_ns;
}

static void describe_column(yajl_gen json, const char *key, const struct packed_column *column)
{
	static const char *const codings[] = { "plain", "step", "slot", "real" };

	json_begin_object(json, NULL);
	json_string(json, "key", key + (*key == '_'));
	json_string(json, "coding", codings[column ? column->coding : PLAIN]);
	json_integer(json, "size", column ? column->bytes.size : 0);
	yajl_gen_map_close(json);
}

void page_columns_describe(const struct page_columns *columns, yajl_gen json)
{
	json_begin_array(json, "tracks");
	for (size_t place = 0; tracks[place].kind; place++) {
		const struct packed_track *track = place < columns->track_count ?
							   columns->tracks[place] :
							   NULL;

		if (!tracks[place].is_on_page)
			continue;
		json_begin_object(json, NULL);
		json_string(json, "kind", tracks[place].kind);
		json_integer(json, "count", track ? track->count : 0);
		json_begin_array(json, "columns");
		for (size_t i = 0; i < FIXED_COLUMNS || tracks[place].keys[i - FIXED_COLUMNS]; i++)
			describe_column(json,
					i < FIXED_COLUMNS ? fixed[i].key :
							    tracks[place].keys[i - FIXED_COLUMNS],
					track ? &track->columns[i] : NULL);
		yajl_gen_array_close(json);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

static la_ssize_t on_output(struct archive *archive, void *writer, const void *bytes, size_t size)
{
	(void)archive;
	writer_write(writer, bytes, size);
	return (la_ssize_t)size;
}

static bool compress(struct archive *archive, const struct bytes *bytes)
{
	return !bytes->size || archive_write_data(archive, bytes->data, bytes->size) >= 0;
}

void page_columns_write(const struct page_columns *columns, struct writer *writer)
{
	struct archive *archive = archive_write_new();
	struct archive_entry *entry = archive_entry_new();
	bool is_sound;

	if (!archive || !entry)
		errx(1, "out of memory");
	archive_entry_set_filetype(entry, AE_IFREG);
	is_sound = !archive_write_add_filter_gzip(archive) &&
		   !archive_write_add_filter_b64encode(archive) &&
		   !archive_write_set_format_raw(archive) &&
		   !archive_write_set_options(archive,
					      "gzip:!timestamp,gzip:compression-level=4") &&
		   !archive_write_set_bytes_in_last_block(archive, 1) &&
		   !archive_write_open(archive, writer, NULL, on_output, NULL) &&
		   !archive_write_header(archive, entry);

	for (size_t place = 0; place < columns->track_count; place++)
		for (size_t i = 0; columns->tracks[place] && i < FIXED_COLUMNS + TRACK_KEYS_MAX;
		     i++)
			is_sound = is_sound &&
				   compress(archive, &columns->tracks[place]->columns[i].bytes);
	if (!is_sound || !compress(archive, &columns->texts) || archive_write_close(archive))
		errx(1, "cannot compress the page: %s", archive_error_string(archive));
	archive_entry_free(entry);
	archive_write_free(archive);
}

void page_columns_free(struct page_columns *columns)
{
	for (size_t place = 0; place < columns->track_count; place++) {
		for (size_t i = 0; columns->tracks[place] && i < FIXED_COLUMNS + TRACK_KEYS_MAX;
		     i++)
			free(columns->tracks[place]->columns[i].bytes.data);
		free(columns->tracks[place]);
	}
	hash_free(columns->known, free);
	free(columns->texts.data);
	free(columns->tracks);
	free(columns);
}
