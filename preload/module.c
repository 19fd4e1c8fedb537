#include "preload/module.h"

#include <fnmatch.h>
#include <link.h>

#include "util/util.h"

/* The linker marks the ends of this library's code with these. */
extern const char gf_image_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char gf_code_end[] __asm__("_etext") __attribute__((visibility("hidden")));

struct search {
    uintptr_t address;
    struct gf_module *module;
    size_t visited;
};

static size_t padded(size_t size)
{
    return (size + 3) & ~(size_t)3;
}

static void read_build_id(const unsigned char *notes, size_t size, struct gf_module *module)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        const unsigned char *name = (const void *)(note + 1);
        const unsigned char *id = name + padded(note->n_namesz);
        at += sizeof(*note) + padded(note->n_namesz) + padded(note->n_descsz);
        if (at > size || note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof("GNU") ||
            memcmp(name, "GNU", sizeof("GNU")) != 0)
            continue;
        for (size_t i = 0; i < note->n_descsz && 2 * i + 2 < sizeof(module->build_id); i++)
            snprintf(module->build_id + 2 * i, 3, "%02x", id[i]);
    }
}

static int visit(struct dl_phdr_info *info, size_t size, void *data)
{
    struct search *search = data;
    /* The program comes first. musl gives it a name, and glibc none. */
    const char *path = search->visited++ ? info->dlpi_name : "";
    const ElfW(Phdr) *end = info->dlpi_phdr + info->dlpi_phnum;
    const ElfW(Phdr) *home = info->dlpi_phdr;
    (void)size;
    while (home < end && (home->p_type != PT_LOAD ||
                          search->address - info->dlpi_addr - home->p_vaddr >= home->p_memsz))
        home++;
    if (home == end)
        return 0;

    *search->module = (struct gf_module){
        .path = path,
        .load_bias = info->dlpi_addr,
        .is_code = home->p_flags & PF_X,
    };
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < end; segment++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
        const unsigned char *notes = (const unsigned char *)(info->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            read_build_id(notes, segment->p_memsz, search->module);
    }
    return 1;
}

bool gf_module_find(const void *address, struct gf_module *module)
{
    return dl_iterate_phdr(visit, &(struct search){(uintptr_t)address, module});
}

bool gf_module_is_ours(const void *address)
{
    return (uintptr_t)address >= (uintptr_t)gf_image_start &&
           (uintptr_t)address < (uintptr_t)gf_code_end;
}

static int matches(struct dl_phdr_info *info, size_t size, void *pattern)
{
    (void)size;
    return fnmatch(pattern, info->dlpi_name, 0) == 0;
}

bool gf_module_is_loaded(const char *pattern)
{
    return dl_iterate_phdr(matches, (void *)pattern);
}
