// SPDX-License-Identifier: MIT
/* The guest's RAM, and the two kinds of page table through which the GPU sees it. */
#include <err.h>
#include <sys/mman.h>

#include "gpu.h"

#define PTE_ADDRESS	   0x7ffffff000ull
#define ENTRY_IS_PAGE	   BIT(7) /* of 2 MiB or 1 GiB */
#define PAGE_SHIFT	   12
#define LEVEL_BITS	   9
#define LARGEST_PAGE_SHIFT 30

void memory_set_region(struct gpu *gpu, unsigned int slot, uint64_t start, uint64_t size, int fd,
		       uint64_t offset)
{
	struct ram_region *region = &gpu->ram[slot];

	if (region->size)
		munmap(region->map, region->size);
	*region = (struct ram_region){ 0 };
	if (fd < 0)
		return;

	region->map = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
	if (region->map == MAP_FAILED)
		err(1, "cannot map the guest's memory");
	region->start = start;
	region->size = size;
}

static void *physical(struct gpu *gpu, uint64_t address)
{
	for (const struct ram_region *r = gpu->ram; r < gpu->ram + RAM_REGIONS; r++)
		if (address - r->start < r->size)
			return r->map + (address - r->start);
	return (char *)gpu->scratch_page + address % GPU_PAGE_SIZE;
}

static void *in_page(struct gpu *gpu, uint64_t entry, unsigned int shift, uint64_t address)
{
	uint64_t inside = (1ull << shift) - 1;

	return physical(gpu, (entry & PTE_ADDRESS & ~inside) | (address & inside));
}

void *memory_ggtt(struct gpu *gpu, uint64_t address)
{
	return in_page(gpu, gpu->ggtt[(address >> PAGE_SHIFT) % GGTT_ENTRIES], PAGE_SHIFT, address);
}

void *memory_ppgtt(struct gpu *gpu, uint64_t root, uint64_t address)
{
	unsigned int top = PAGE_SHIFT +
			   (gpu->model->generation->page_table_levels - 1) * LEVEL_BITS;
	uint64_t entry = root;

	for (unsigned int shift = top;; shift -= LEVEL_BITS) {
		const uint64_t *table = physical(gpu, entry & PTE_ADDRESS);

		entry = table[(address >> shift) % BIT(LEVEL_BITS)];
		if (shift == PAGE_SHIFT || (shift <= LARGEST_PAGE_SHIFT && (entry & ENTRY_IS_PAGE)))
			return in_page(gpu, entry, shift, address);
	}
}
