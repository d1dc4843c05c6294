/* SPDX-License-Identifier: MIT */
/* A fence of another driver, vgem, which signals when it is told to. */
#ifndef SELFTESTS_LIB_FOREIGN_H
#define SELFTESTS_LIB_FOREIGN_H

#include <stdint.h>

struct foreign {
	int fd;
	uint32_t id;
	int sync_file;
};

/* Skips the test if there is no vgem. */
struct foreign foreign_create(void);
void foreign_signal(const struct foreign *foreign);

#endif
