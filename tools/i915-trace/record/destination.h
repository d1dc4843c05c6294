/* SPDX-License-Identifier: MIT */
/* Where a recording is saved: under the name that was asked for or, failing that, anywhere. */
#ifndef CLI_RECORD_DESTINATION_H
#define CLI_RECORD_DESTINATION_H

#include <pwd.h>

#include "recording/writer.h"

/* Set the first four members, and zero the last. */
struct destination {
	struct recording *recording;
	char *path; /* where it is now, which the caller frees */
	bool force;
	const struct passwd *owner;

	unsigned int spares_tried;
};

int destination_save(struct destination *destination);
/* If a write has failed and the recording keeps what it has saved, saves it all somewhere else. */
void destination_rescue(struct destination *destination);

#endif
