#include "hooks/real_dlsym.h"

#include <dlfcn.h>
#include <link.h>

#include "preload/module.h"
#include "util/util.h"

gf_dlsym_function *_Atomic gf_libc_dlsym;
gf_dlsym_function *_Atomic gf_next_dlsym;

#ifdef __GLIBC__
GF_UNSANITIZED static gf_dlsym_function *find_in_libc(void)
{
    /* dlsym's version since glibc 2.34, then its first on x86-64, AArch64, Arm and i386. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.4",
                                           "GLIBC_2.0"};
    gf_dlsym_function *found = NULL;
    for (size_t i = 0; !found && i < GF_COUNT(versions); i++)
        found = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return found;
}
#else
static const void *dynamic_table(const struct dl_phdr_info *module, ElfW(Sxword) tag)
{
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        if (module->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *entry = (const void *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr);
        while (entry->d_tag != DT_NULL && entry->d_tag != tag)
            entry++;
        return entry->d_tag == tag ? (const void *)(module->dlpi_addr + entry->d_un.d_ptr) : NULL;
    }
    return NULL;
}

static void *own_symbol(const struct dl_phdr_info *module, const char *name)
{
    const Elf_Symndx *hash = dynamic_table(module, DT_HASH);
    const ElfW(Sym) *symbols = dynamic_table(module, DT_SYMTAB);
    const char *names = dynamic_table(module, DT_STRTAB);
    for (size_t i = 0; hash && i < hash[1]; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0)
            return (void *)(module->dlpi_addr + symbols[i].st_value);
    }
    return NULL;
}

/* musl is its own loader, and so the one module with that entry point. */
static int take_if_musl(struct dl_phdr_info *module, size_t size, void *found)
{
    (void)size;
    if (own_symbol(module, "_dlstart"))
        *(void **)found = own_symbol(module, "dlsym");
    return *(void **)found != NULL;
}

/* musl has no dlvsym, so its symbol table is read. It is always built with DT_HASH. */
static gf_dlsym_function *find_in_libc(void)
{
    void *found = NULL;
    dl_iterate_phdr(take_if_musl, &found);
    return found;
}
#endif

GF_UNSANITIZED void gf_dlsym_find(void)
{
    if (!gf_libc_dlsym)
        gf_libc_dlsym = find_in_libc();
    if (!gf_next_dlsym)
        gf_next_dlsym = gf_libc_dlsym(RTLD_NEXT, "dlsym");
}

void *gf_real_dlsym(void *handle, const char *name)
{
    gf_dlsym_find();
    /* Volatile rules out a tail call, after which RTLD_NEXT could count from the host. */
    void *volatile found = gf_libc_dlsym(handle, name);
    return found;
}

void *gf_dlsym_in_loaded(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return NULL;
    void *found = gf_real_dlsym(handle, name);
    dlclose(handle);
    return gf_module_is_ours(found) ? NULL : found;
}
