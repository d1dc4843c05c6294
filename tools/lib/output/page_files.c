// SPDX-License-Identifier: MIT
#include "output/page_files.h"

/* Global, or link-time optimisation may put the label out of reach. */
#define EMBED(name, path)                                                             \
	__asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n.incbin \"" path \
		"\"\n.byte 0\n.popsection")

EMBED(page_head, "tools/lib/output/page/head.html");
EMBED(page_style, "tools/lib/output/page/page.css");
EMBED(page_body, "tools/lib/output/page/body.html");
EMBED(page_script, "build/gen/page.js");
