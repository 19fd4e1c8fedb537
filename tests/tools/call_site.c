/* Prints the line of each of two nested calls, and the return address that a log would hold. */
#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>

static __attribute__((noinline)) void print_return_address(int outer_line, int inner_line)
{
    void *address = __builtin_return_address(0);
    Dl_info info;
    struct link_map *module = NULL;
    if (dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP))
        printf("%d %d %zu", outer_line, inner_line, (size_t)((uintptr_t)address - module->l_addr));
}

static inline __attribute__((always_inline)) void draw_helper(int outer_line)
{
    print_return_address(outer_line, __LINE__);
    putchar('\n');
}

int main(void)
{
    draw_helper(__LINE__);
    return 0;
}
