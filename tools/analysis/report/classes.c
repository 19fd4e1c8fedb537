#include "tools/analysis/report/classes.h"

#include <dwarf.h>
#include <gelf.h>

#include "tools/util/cli.h"
#include "util/map.h"

/* What a pointer into another module is taken to be. */
#define ELSEWHERE 1

struct section {
    uint64_t address;
    const char *bytes;
    size_t size;
};

struct gf_classes {
    struct section functions; /* The index of the unwinding tables */
    struct gf_map by_start;   /* const char *, by the address of a function */
};

/* The constant data that holds pointers, as it is once loaded. */
struct pointers {
    uint64_t address;
    size_t word_bytes;
    uint64_t *of;
    size_t count;
};

static struct section section_named(Elf *elf, const char *wanted)
{
    size_t names = 0;
    GElf_Shdr header;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each)) && gelf_getshdr(each, &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        Elf_Data *data = name && strcmp(name, wanted) == 0 ? elf_getdata(each, NULL) : NULL;
        if (data && data->d_buf)
            return (struct section){header.sh_addr, data->d_buf, data->d_size};
    }
    return (struct section){0};
}

static uint64_t *pointer_at(const struct pointers *pointers, uint64_t address)
{
    uint64_t index = (address - pointers->address) / pointers->word_bytes;
    return index < pointers->count ? &pointers->of[index] : NULL;
}

static void relocate(struct pointers *pointers, Elf *elf)
{
    GElf_Shdr header;
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each)) && gelf_getshdr(each, &header);) {
        Elf_Data *data = header.sh_type == SHT_RELA ? elf_getdata(each, NULL) : NULL;
        GElf_Rela relocation;
        for (int i = 0; data && gelf_getrela(data, i, &relocation); i++) {
            uint64_t *pointer = pointer_at(pointers, relocation.r_offset);
            if (pointer)
                *pointer = GELF_R_SYM(relocation.r_info) ? ELSEWHERE : relocation.r_addend;
        }
    }
}

static struct pointers read_pointers(Elf *elf)
{
    struct section data = section_named(elf, ".data.rel.ro");
    struct pointers pointers = {data.address, gelf_getclass(elf) == ELFCLASS64 ? 8 : 4};
    pointers.count = data.size / pointers.word_bytes;
    pointers.of = gf_new(pointers.count, sizeof(*pointers.of));
    for (size_t i = 0; i < pointers.count; i++)
        memcpy(&pointers.of[i], data.bytes + i * pointers.word_bytes, pointers.word_bytes);
    relocate(&pointers, elf);
    return pointers;
}

/* The second member of a type_info. */
static const char *name_of_type(const struct pointers *pointers, struct section texts,
                                uint64_t type_info)
{
    const uint64_t *name = pointer_at(pointers, type_info + pointers->word_bytes);
    uint64_t at = name ? *name - texts.address : texts.size;
    return at < texts.size && memchr(texts.bytes + at, '\0', texts.size - at) ? texts.bytes + at
                                                                              : NULL;
}

/* A table is a zero, its type_info and its functions. A base class tends to have the shorter name.
 */
struct gf_classes *gf_classes_create(Elf *elf)
{
    struct gf_classes *classes = gf_new(1, sizeof(*classes));
    *classes = (struct gf_classes){section_named(elf, ".eh_frame_hdr"), GF_MAP_OF(const char *)};
    struct section code = section_named(elf, ".text"), texts = section_named(elf, ".rodata");
    struct pointers pointers = read_pointers(elf);
    const char *type = NULL;
    for (size_t i = 1; i < pointers.count; i++) {
        uint64_t pointer = pointers.of[i];
        if (type && pointer - code.address < code.size) {
            const char **known = gf_need(gf_map_insert(&classes->by_start, pointer));
            *known = *known && strlen(*known) <= strlen(type) ? *known : type;
        } else if (pointer > ELSEWHERE) {
            type = pointers.of[i - 1] ? NULL : name_of_type(&pointers, texts, pointer);
        }
    }
    free(pointers.of);
    return classes;
}

void gf_classes_destroy(struct gf_classes *classes)
{
    if (classes)
        gf_map_clear(&classes->by_start);
    free(classes);
}

/* After its header, the index has a sorted pair of offsets for each function. */
static uint64_t start_of_function(struct section index, uint64_t address)
{
    static const char usual_header[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                        DW_EH_PE_datarel | DW_EH_PE_sdata4};
    const size_t header_bytes = 12, pair_bytes = 8;
    uint64_t start = 0;
    if (index.size < header_bytes || memcmp(index.bytes, usual_header, sizeof(usual_header)) != 0)
        return 0;
    for (size_t low = 0, high = (index.size - header_bytes) / pair_bytes; low < high;) {
        size_t middle = (low + high) / 2;
        int32_t offset;
        memcpy(&offset, index.bytes + header_bytes + middle * pair_bytes, sizeof(offset));
        if (index.address + offset <= address) {
            start = index.address + offset;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return start;
}

const char *gf_classes_find(const struct gf_classes *classes, uint64_t address)
{
    const char **type =
        gf_map_find(&classes->by_start, start_of_function(classes->functions, address));
    return type ? *type : NULL;
}
