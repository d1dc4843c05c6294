/* SPDX-License-Identifier: MIT */
#ifndef DEVICE_CONTAINER_H
#define DEVICE_CONTAINER_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Stores the name of the container that @cgroup is in, and returns false if it is in none. Where
 * the name cannot be read, as without root, this gives the engine and the start of the id.
 */
bool container_name(const char *cgroup, char *name, size_t size);

#endif
