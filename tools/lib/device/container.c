// SPDX-License-Identifier: MIT
/* Container engines put an id in a cgroup's path, and keep the name in files of their own. */
#include "device/container.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_tree.h>

#include "base/text.h"
#include "device/sysfs.h"

#define ID_LENGTH	64
#define SHORT_ID_LENGTH 12
#define JSON_SIZE_MAX	((size_t)4 << 20)

static yajl_val read_json(struct path path)
{
	char *text = xgrow(NULL, JSON_SIZE_MAX, 1);
	yajl_val json = sysfs_read(path, text, JSON_SIZE_MAX) ? yajl_tree_parse(text, NULL, 0) :
								NULL;

	free(text);
	return json;
}

static yajl_val member(yajl_val object, const char *key, yajl_type type)
{
	return yajl_tree_get(object, (const char *[]){ key, NULL }, type);
}

static void ask_docker(const char *id, char *name, size_t size)
{
	yajl_val json = read_json(
		path_of("%s/var/lib/docker/containers/%s/config.v2.json", sysfs_root(), id));
	yajl_val found = member(json, "Name", yajl_t_string);

	if (found)
		snprintf(name, size, "%s", found->u.string + (*found->u.string == '/'));
	yajl_tree_free(json);
}

static void ask_podman(const char *id, char *name, size_t size)
{
	yajl_val json = read_json(path_of(
		"%s/var/lib/containers/storage/overlay-containers/containers.json", sysfs_root()));

	for (size_t i = 0; YAJL_IS_ARRAY(json) && i < json->u.array.len; i++) {
		yajl_val its_id = member(json->u.array.values[i], "id", yajl_t_string);
		yajl_val names = member(json->u.array.values[i], "names", yajl_t_array);

		if (its_id && !strcmp(its_id->u.string, id) && names && names->u.array.len)
			snprintf(name, size, "%s", YAJL_GET_STRING(names->u.array.values[0]) ?: "");
	}
	yajl_tree_free(json);
}

/* Whatever the engine, the kubelet keeps a link called POD_NAMESPACE_CONTAINER-ID.log. */
static void ask_kubelet(const char *id, char *name, size_t size)
{
	glob_t logs = sysfs_glob(path_of("%s/var/log/containers/*-%s.log", sysfs_root(), id));
	char pod[128], space[128], container[128];

	if (logs.gl_pathc) {
		*strrchr(logs.gl_pathv[0], '-') = '\0';
		if (sscanf(basename(logs.gl_pathv[0]), "%127[^_]_%127[^_]_%127s", pod, space,
			   container) == 3)
			snprintf(name, size, "%s/%s/%s", space, pod, container);
	}
	globfree(&logs);
}

/* The first whose word is in the path applies. */
static const struct engine {
	const char *word;
	const char *name;
	void (*ask)(const char *id, char *name, size_t size);
} engines[] = {
	{ "kubepods", "kubernetes", ask_kubelet },
	{ "libpod", "podman", ask_podman },
	{ "docker", "docker", ask_docker },
	{ "", "container", NULL },
};

/* These have the name itself in the path. */
static const char *const name_prefixes[] = { "/lxc.payload.", "/lxc/", "/machine.slice/machine-" };

static const char *find_id(const char *cgroup)
{
	for (size_t length; *cgroup; cgroup += length ?: 1) {
		length = strspn(cgroup, "0123456789abcdef");
		if (length == ID_LENGTH)
			return cgroup;
	}
	return NULL;
}

bool container_name(const char *cgroup, char *name, size_t size)
{
	const struct engine *engine = engines;
	const char *found = find_id(cgroup);
	char id[ID_LENGTH + 1], *suffix;

	for (size_t i = 0; !found && i < ARRAY_SIZE(name_prefixes); i++) {
		const char *rest = text_after(cgroup, name_prefixes[i]);

		if (!rest)
			continue;
		snprintf(name, size, "%.*s", (int)strcspn(rest, "/"), rest);
		suffix = strstr(name, ".scope");
		if (suffix)
			*suffix = '\0';
		return *name;
	}
	if (!found)
		return false;

	while (!strstr(cgroup, engine->word))
		engine++;
	snprintf(id, sizeof(id), "%.*s", ID_LENGTH, found);
	*name = '\0';
	if (engine->ask)
		engine->ask(id, name, size);
	if (!*name)
		snprintf(name, size, "%s %.*s", engine->name, SHORT_ID_LENGTH, id);
	return true;
}
