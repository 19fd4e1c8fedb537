/*
 * What Debian's libdrm, json-c, cmocka and unwinder, and the test programs, need of glibc to run
 * on musl. The library's code calls none of these.
 */
#undef _FORTIFY_SOURCE
#include <link.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

// NOLINTBEGIN
#define FORWARD(type, name, parameters, call)                                                      \
    type name parameters                                                                           \
    {                                                                                              \
        return call;                                                                               \
    }

#define FORWARD_REST(name, parameters, call)                                                       \
    int name parameters                                                                            \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, format);                                                                    \
        int result = call;                                                                         \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

/* clang-format off */
FORWARD_REST(__asprintf_chk, (char **to, int flag, const char *format, ...), vasprintf(to, format, rest))
FORWARD_REST(__fprintf_chk, (FILE *to, int flag, const char *format, ...), vfprintf(to, format, rest))
FORWARD_REST(__printf_chk, (int flag, const char *format, ...), vprintf(format, rest))
FORWARD_REST(__snprintf_chk, (char *to, size_t size, int flag, size_t room, const char *format, ...),
             vsnprintf(to, size, format, rest))
FORWARD_REST(__sprintf_chk, (char *to, int flag, size_t room, const char *format, ...),
             vsprintf(to, format, rest))
FORWARD(void, __longjmp_chk, (jmp_buf to, int value), longjmp(to, value))
FORWARD(char *, __realpath_chk, (const char *path, char *to), realpath(path, to))
FORWARD(char *, __strcat_chk, (char *to, const char *text), strcat(to, text))
FORWARD(int, __vasprintf_chk, (char **to, int flag, const char *format, va_list rest),
        vasprintf(to, format, rest))
FORWARD(int, __vfprintf_chk, (FILE *to, int flag, const char *format, va_list rest),
        vfprintf(to, format, rest))
FORWARD(int, __vsnprintf_chk,
        (char *to, size_t size, int flag, size_t room, const char *format, va_list rest),
        vsnprintf(to, size, format, rest))
FORWARD(void, __vsyslog_chk, (int level, int flag, const char *format, va_list rest),
        vsyslog(level, format, rest))
/* clang-format on */

void closefrom(int first)
{
    for (int fd = first; fd < 4096; fd++)
        close(fd);
}

/* The start of glibc's struct dl_find_object. */
struct found_object {
    unsigned long long flags;
    uintptr_t start, end, link_map, unwind_table;
};

static int take_if_home(struct dl_phdr_info *module, size_t size, void *data)
{
    struct found_object *found = data;
    int is_home = 0;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        is_home |= segment->p_type == PT_LOAD && found->start - start < segment->p_memsz;
        if (segment->p_type == PT_GNU_EH_FRAME)
            found->unwind_table = start;
    }
    if (!is_home)
        found->unwind_table = 0;
    return is_home;
}

int _dl_find_object(void *address, struct found_object *found)
{
    *found = (struct found_object){.start = (uintptr_t)address};
    return dl_iterate_phdr(take_if_home, found) ? 0 : -1;
}
// NOLINTEND
