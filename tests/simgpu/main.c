// SPDX-License-Identifier: MIT
/*
 * usage: simgpu [-m MACHINE] [-n GPUS] [-l LOG] [-d DRAW_US] [-i LINGER_US] [-s] -- QEMU ARGS...
 *        simgpu -t
 *
 * Runs QEMU with simulated GPUs added to its arguments, and exits as it does.
 * -s gives the first a screen.
 * The guest's RAM must be a shared memory backend. -t prints the rate of the
 * guest's time stamp counter, in kHz.
 */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "display/display.h"

#define MAX_GPUS      4
#define QEMU_NICENESS 5
#define FIRST_SLOT    2
#define ADDED_ARGS    (6 * MAX_GPUS + 8)

static const struct gpu_model skylake_gt2 = {
	&gen9, &execlists_submission, 0x1912, .revision = 6, .engine_count = 4, .chipset_id = 0xa143
};
static const struct gpu_model skylake_gt3 = { &gen9, &execlists_submission, 0x1926, .revision = 6,
					      .engine_count = 5 };
static const struct gpu_model alder_lake_p = {
	&gen12,		  &guc_submission,     0x46a6, .revision = 12, .engine_count = 5,
	.suits_xe = true, .chipset_id = 0x5182
};
static const struct gpu_model lunar_lake = { &xe2,	    &guc_submission,   0x64a0,
					     .revision = 4, .engine_count = 6, .suits_xe = true };

/* The GPUs of one machine share a clock, so they must have the same rate. */
static const struct platform {
	const char *name;
	const struct gpu_model *model, *second;
} platforms[] = {
	{ "skl", &skylake_gt2, &skylake_gt3 },
	{ "adlp", &alder_lake_p, &alder_lake_p },
	{ "lnl", &lunar_lake, &lunar_lake },
	{ "adlp+lnl", &alder_lake_p, &lunar_lake },
};

struct settings {
	const struct platform *platform;
	FILE *log;
	unsigned long draw_us;
	unsigned long linger_us;
	bool has_screen;
};

static char **next_arg;

static const struct platform *platform_called(const char *name)
{
	for (size_t i = 0; i < sizeof(platforms) / sizeof(*platforms); i++)
		if (!strcmp(platforms[i].name, name))
			return &platforms[i];
	errx(2, "there is no model of a GPU called '%s'", name);
}

__attribute__((format(printf, 2, 3))) static void add_option(char *name, const char *format, ...)
{
	va_list args;

	*next_arg++ = name;
	va_start(args, format);
	if (vasprintf(next_arg++, format, args) < 0)
		err(1, "cannot build QEMU's arguments");
	va_end(args);
}

/* Returns our end; QEMU inherits the other. */
static int connect_qemu(int *qemu_fd)
{
	int fds[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, fds) || fcntl(fds[0], F_SETFD, FD_CLOEXEC))
		err(1, "cannot make a socket for QEMU");
	*qemu_fd = fds[1];
	return fds[0];
}

/*
 * xe writes to each of a million entries as it starts. So the table is also the memory of a
 * second device, which scripts/guest/run lays over that half of the GPU's BAR.
 */
static void share_ggtt(struct gpu *gpu)
{
	const size_t size = GGTT_ENTRIES * sizeof(*gpu->ggtt);
	int fd = memfd_create("ggtt", 0);

	if (fd < 0 || ftruncate(fd, (off_t)size) ||
	    (gpu->ggtt = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)) == MAP_FAILED)
		err(1, "cannot allocate a GPU's page table");
	if (!gpu->model->suits_xe)
		return;
	add_option("-object",
		   "memory-backend-file,id=ggtt%u,mem-path=/proc/self/fd/%d,size=%zu,share=on",
		   gpu->index, fd, size);
	add_option("-device", "ivshmem-plain,memdev=ggtt%u,addr=%02x.0", gpu->index,
		   FIRST_SLOT + MAX_GPUS + gpu->index);
}

static void add_gpu(unsigned int index, int irq_fd, const struct settings *settings)
{
	struct gpu *gpu = calloc(1, sizeof(*gpu));
	pthread_t thread;
	int qemu_fd;

	if (!gpu)
		err(1, "cannot allocate a GPU");
	gpu->model = index == 1 ? settings->platform->second : settings->platform->model;
	gpu->index = index;
	gpu->irq_fd = irq_fd;
	gpu->log = settings->log;
	gpu->draw_ticks = clock_ticks_in(settings->draw_us);
	gpu->linger_ticks = clock_ticks_in(settings->linger_us);
	gpu->device_fd = connect_qemu(&qemu_fd);
	pthread_mutex_init(&gpu->lock, NULL);
	pthread_cond_init(&gpu->work, NULL);
	gpu->display.exists = settings->has_screen && !index;
	pthread_cond_init(&gpu->display.switched, NULL);
	share_ggtt(gpu);
	pci_init(gpu);
	for_each_engine(engine, gpu)
		*engine = (struct engine){ &gpu->model->generation->engines[engine - gpu->engines],
					   .gpu = gpu };
	registers_init(gpu);
	scheduler_init(gpu);

	if (pthread_create(&thread, NULL, transport_serve, gpu) ||
	    pthread_create(&thread, NULL, scheduler_run, gpu) ||
	    (gpu->display.exists && pthread_create(&thread, NULL, display_run, gpu)))
		errx(1, "cannot start a GPU's threads");
	add_option("-device", "x-pci-proxy-dev,id=gpu%u,addr=%02x.0,fd=%d", index,
		   FIRST_SLOT + index, qemu_fd);
}

static void add_chipset(uint16_t device_id)
{
	static struct gpu bridge = { .lock = PTHREAD_MUTEX_INITIALIZER };
	pthread_t thread;
	int qemu_fd;

	bridge.device_fd = connect_qemu(&qemu_fd);
	pci_init_chipset(&bridge, device_id);
	if (pthread_create(&thread, NULL, transport_serve, &bridge))
		errx(1, "cannot start the chipset's thread");
	add_option("-device", "x-pci-proxy-dev,id=chipset,addr=1f.0,fd=%d", qemu_fd);
}

/*
 * Every register access is a round trip between QEMU and us. On one CPU that is
 * a context switch; across two it is a wake-up, which on a virtual host can take
 * milliseconds.
 */
static void stay_on_this_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

/*
 * Hardware does not wait for the CPU to yield, so where we are allowed to, we
 * outrank the guest's CPUs. So does QEMU's first thread, which passes on our
 * interrupts; the threads that it starts do not inherit that.
 */
static void outrank_the_guest(int flags, int priority)
{
	sched_setscheduler(0, SCHED_FIFO | flags, &(struct sched_param){ priority });
}

static int run(char **args)
{
	pid_t qemu = fork();
	int status;

	if (!qemu) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		outrank_the_guest(SCHED_RESET_ON_FORK, 1);
		setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + QEMU_NICENESS);
		execvp(args[0], args);
		err(127, "cannot run %s", args[0]);
	}
	if (qemu < 0 || waitpid(qemu, &status, 0) < 0)
		err(1, "cannot run %s", args[0]);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int argc, char **argv)
{
	char *args[argc + ADDED_ARGS];
	struct settings settings = { .platform = platforms };
	int option, irq_fd, qemu_fd;
	unsigned long gpus = 1;

	while ((option = getopt(argc, argv, "+m:n:l:d:i:st")) != -1) {
		if (option == 'm') {
			settings.platform = platform_called(optarg);
		} else if (option == 'n') {
			gpus = strtoul(optarg, NULL, 10);
		} else if (option == 'l') {
			settings.log = fopen(optarg, "we");
			if (!settings.log)
				err(1, "cannot write %s", optarg);
			setlinebuf(settings.log);
		} else if (option == 'd') {
			settings.draw_us = strtoul(optarg, NULL, 10);
		} else if (option == 'i') {
			settings.linger_us = strtoul(optarg, NULL, 10);
		} else if (option == 's') {
			settings.has_screen = true;
		} else if (option == 't') {
			return printf("%llu\n", (unsigned long long)clock_tsc_khz()) < 0;
		} else {
			return 2;
		}
	}
	if (optind == argc || gpus > MAX_GPUS)
		errx(2, "usage: simgpu [-n 0..%d] [OPTION]... -- QEMU ARGS...", MAX_GPUS);

	clock_set_rate(settings.platform->model->generation->timestamp_khz);
	if (gpus)
		stay_on_this_cpu();
	outrank_the_guest(0, 2);
	for (next_arg = args; optind < argc; optind++)
		*next_arg++ = argv[optind];
	irq_fd = connect_qemu(&qemu_fd);
	add_option("-chardev", "socket,id=msi,fd=%d", qemu_fd);
	add_option("-object", "qtest,id=qtest,chardev=msi,log=none");
	for (unsigned int i = 0; i < gpus; i++)
		add_gpu(i, irq_fd, &settings);
	if (gpus && settings.has_screen && settings.platform->model->chipset_id)
		add_chipset(settings.platform->model->chipset_id);
	*next_arg = NULL;

	return run(args);
}
