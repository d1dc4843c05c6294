// SPDX-License-Identifier: MIT
/* The Prometheus endpoint. A scrape returns the latest sample, and never triggers a new one. */
#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../cli.h"
#include "base/error.h"
#include "modes.h"

#define CONNECTIONS_MAX 64u
#define IDLE_SECONDS	30u

struct server {
	pthread_mutex_t lock;
	struct MHD_Response *metrics; /* NULL until the first sample */
};

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned int status,
			      const char *why)
{
	struct MHD_Response *response = MHD_create_response_from_buffer(strlen(why), (void *)why,
									MHD_RESPMEM_PERSISTENT);
	enum MHD_Result result = MHD_queue_response(connection, status, response);

	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *url,
			      const char *method, const char *version, const char *upload,
			      size_t *upload_size, void **state)
{
	struct server *server = context;
	enum MHD_Result result;

	(void)version, (void)upload, (void)upload_size, (void)state;
	if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
		return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET.\n");
	if (strcmp(url, "/metrics") != 0)
		return refuse(connection, MHD_HTTP_NOT_FOUND, "The metrics are at /metrics.\n");

	pthread_mutex_lock(&server->lock);
	result = server->metrics ? MHD_queue_response(connection, MHD_HTTP_OK, server->metrics) :
				   refuse(connection, MHD_HTTP_SERVICE_UNAVAILABLE,
					  "The first period is not over.\n");
	pthread_mutex_unlock(&server->lock);
	return result;
}

static void replace_metrics(struct server *server, struct MHD_Response *metrics)
{
	pthread_mutex_lock(&server->lock);
	if (server->metrics)
		MHD_destroy_response(server->metrics);
	server->metrics = metrics;
	pthread_mutex_unlock(&server->lock);
}

static int publish(struct server *server, const struct gpu_sample *samples, size_t count)
{
	int fd = memfd_create("metrics", MFD_CLOEXEC);
	struct MHD_Response *metrics = NULL;
	static struct writer writer;

	writer_init(&writer, fd);
	samples_print_prometheus(&(struct sample_printer){ .writer = &writer }, samples, count);
	writer_flush(&writer);
	if (!writer.error)
		metrics = MHD_create_response_from_fd(lseek(fd, 0, SEEK_CUR), fd);
	if (!metrics) {
		close(fd);
		return fail(writer.error, "no memory or descriptor is left for the metrics");
	}

	MHD_add_response_header(metrics, MHD_HTTP_HEADER_CONTENT_TYPE,
				"text/plain; version=0.0.4; charset=utf-8");
	replace_metrics(server, metrics);
	return 0;
}

static int listen_on(const struct addrinfo *where)
{
	int fd = socket(where->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0), yes = 1, err;

	if (fd >= 0 && !setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes)) &&
	    !bind(fd, where->ai_addr, where->ai_addrlen) && !listen(fd, CONNECTIONS_MAX))
		return fd;
	err = errno;
	close(fd);
	return -err;
}

/* @address is PORT, HOST:PORT or [HOST]:PORT. With no host, only this machine can connect. */
static int open_socket(const char *address)
{
	const struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
	const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
	int bracket = *address == '[', length = colon ? (int)(colon - address) - 2 * bracket : 0;
	char *host = length > 0 ? xasprintf("%.*s", length, address + bracket) :
				  xasprintf("127.0.0.1");
	char bound_port[NI_MAXSERV];
	struct addrinfo *where;
	int fd = *port && strtoul(port, NULL, 10) <= UINT16_MAX ?
			 getaddrinfo(host, port, &hints, &where) :
			 EAI_SERVICE;

	if (fd) {
		fd = fail(EINVAL, "cannot listen on '%s': %s\nGive PORT or HOST:PORT.", address,
			  gai_strerror(fd));
		goto out;
	}

	fd = listen_on(where);
	if (fd < 0)
		error_set("cannot listen on %s: %s\nChoose another address.", address,
			  strerror(-fd));
	else if (!getsockname(fd, where->ai_addr, &where->ai_addrlen) &&
		 !getnameinfo(where->ai_addr, where->ai_addrlen, NULL, 0, bound_port,
			      sizeof(bound_port), NI_NUMERICSERV))
		warning("serving http://%s%s%s:%s/metrics", bracket ? "[" : "", host,
			bracket ? "]" : "", bound_port);
	freeaddrinfo(where);
out:
	free(host);
	return fd;
}

int top_serve(struct session *session, const char *address, uint64_t limit)
{
	struct server server = { .lock = PTHREAD_MUTEX_INITIALIZER };
	int fd = open_socket(address), err = 0;
	struct MHD_Daemon *daemon;

	if (fd < 0)
		return fd;
	cli_set_output(-1);
	daemon = MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer,
				  &server, MHD_OPTION_LISTEN_SOCKET, fd,
				  MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_MAX,
				  MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
	if (!daemon)
		return fail(EIO, "cannot start the HTTP server on %s", address);

	for (uint64_t taken = 0;
	     !err && (!limit || taken < limit) && cli_sleep_until(session->due_ns, -1); taken++) {
		const struct gpu_sample *samples = session_sample(session);

		session_tell_notes(session, samples);
		err = publish(&server, samples, session->count);
	}
	MHD_stop_daemon(daemon);
	replace_metrics(&server, NULL);
	return err;
}
