/* SPDX-License-Identifier: MIT */
/* Saves a recording under the requested name or, failing that, in a temporary directory. */
#ifndef CLI_RECORD_DESTINATION_H
#define CLI_RECORD_DESTINATION_H

#include <pwd.h>

#include "recording/writer.h"

/* Zero @spares_tried, and set the other members. */
struct destination {
	struct recording *recording;
	char *path; /* updated if the recording moves; the caller frees it */
	bool force;
	const struct passwd *owner;

	unsigned int spares_tried;
};

int destination_save(struct destination *destination);
/* If a write has failed and @recording->keeps_saved is set, saves the whole recording elsewhere. */
void destination_rescue(struct destination *destination);

#endif
