/* SPDX-License-Identifier: MIT */
/* JSON through yajl. @key is NULL for a value that is not an object's member. */
#ifndef OUTPUT_JSON_H
#define OUTPUT_JSON_H

#include <stdbool.h>
#include <yajl/yajl_gen.h>

#include "output/writer.h"

yajl_gen json_open(struct writer *writer, bool indented);
/* Indented with tabs, in ASCII alone, and with no empty line. */
yajl_gen json_open_plain(struct writer *writer);
/* For inside a script element, which nothing in it can then end. */
yajl_gen json_open_for_html(struct writer *writer);

void json_begin_object(yajl_gen json, const char *key);
void json_begin_array(yajl_gen json, const char *key);
void json_null(yajl_gen json, const char *key);
void json_bool(yajl_gen json, const char *key, bool value);
void json_integer(yajl_gen json, const char *key, uint64_t value);
void json_signed(yajl_gen json, const char *key, int64_t value);
void json_optional(yajl_gen json, const char *key, uint64_t value, bool known);

/* NaN and the infinities give null. */
void json_real(yajl_gen json, const char *key, double value);
void json_fixed(yajl_gen json, const char *key, double value); /* with six decimals */

/* @value may be any bytes. NULL gives null. */
void json_string(yajl_gen json, const char *key, const char *value);

/* Ends the line after a complete value, ready for another. */
void json_end_line(yajl_gen json);

#endif
