#include "tools/analysis/report/sites.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <sys/stat.h>

#include "tools/analysis/report/classes.h"
#include "util/map.h"

#define MAX_MODULES 64
#define MAX_DEPTH 64
#define MAX_REMEMBERED_STACKS 256
#define MAX_REMEMBERED_ADDRESSES 2048

struct module {
    Dwfl *session;
    Dwfl_Module *elf;           /* NULL if it is missing here, or another build */
    struct gf_classes *classes; /* NULL until a function has no name */
};

struct gf_sites {
    struct gf_map modules;   /* By a hash of path and build id */
    struct gf_map stacks;    /* Resolved arrays, by the address of the log's */
    struct gf_map addresses; /* The calls at each, by a hash of its module and offset */
};

struct gf_sites *gf_sites_create(void)
{
    struct gf_sites *sites = gf_new(1, sizeof(*sites));
    *sites = (struct gf_sites){GF_MAP_OF(struct module), GF_MAP_OF(struct json_object *),
                               GF_MAP_OF(struct json_object *)};
    return sites;
}

static void forget(struct gf_map *arrays)
{
    size_t cursor = 0;
    for (struct json_object **array; (array = gf_map_next(arrays, &cursor));)
        json_object_put(*array);
    gf_map_clear(arrays);
}

void gf_sites_forget_log(struct gf_sites *sites)
{
    forget(&sites->stacks);
}

void gf_sites_destroy(struct gf_sites *sites)
{
    if (!sites)
        return;
    size_t cursor = 0;
    for (struct module *module; (module = gf_map_next(&sites->modules, &cursor));) {
        gf_classes_destroy(module->classes);
        dwfl_end(module->session);
    }
    gf_map_clear(&sites->modules);
    forget(&sites->stacks);
    forget(&sites->addresses);
    free(sites);
}

static bool has_build_id(Dwfl_Module *elf, const char *build_id)
{
    const unsigned char *bytes;
    GElf_Addr address;
    int size = dwfl_module_build_id(elf, &bytes, &address);
    char digits[2 * 64 + 1] = "";
    for (int i = 0; i < GF_MIN(size, 64); i++)
        sprintf(digits + 2 * i, "%02x", bytes[i]);
    return strcmp(digits, build_id) == 0;
}

static struct module open_module(const char *path, const char *build_id)
{
    static const Dwfl_Callbacks callbacks = {
        .find_elf = dwfl_build_id_find_elf,
        .find_debuginfo = dwfl_standard_find_debuginfo,
        .section_address = dwfl_offline_section_address,
    };
    /* The path comes from the log, and opening a FIFO would never return. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (struct module){0};
    Dwfl *session = gf_need(dwfl_begin(&callbacks));
    Dwfl_Module *elf = dwfl_report_elf(session, path, path, -1, 0, true);
    dwfl_report_end(session, NULL, NULL);
    return (struct module){session, elf && has_build_id(elf, build_id) ? elf : NULL};
}

static struct module *module_for(struct gf_sites *sites, const char *path, const char *build_id)
{
    uint64_t key = gf_hash_text(gf_hash_text(GF_HASH_SEED, path), build_id);
    struct module *module = gf_map_find(&sites->modules, key);
    if (!module && sites->modules.count < MAX_MODULES) {
        module = gf_need(gf_map_insert(&sites->modules, key));
        *module = open_module(path, build_id);
    }
    return module && module->elf ? module : NULL;
}

struct call {
    const char *function;
    const char *file;
    int line;
    const char *type; /* Mangled; only for a virtual function that has no name */
};

/* Debug information may be in any encoding, and JSON may not. */
static const char *if_utf8(const char *text)
{
    return text && mbstowcs(NULL, text, 0) != (size_t)-1 ? text : NULL;
}

/* The C++ ABI's, which no C header declares. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

/* "Scene::draw", without parameters, for the caller to free. NULL if it is no C++ symbol. */
static char *cxx_name(const char *symbol)
{
    char *name =
        symbol && strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    int depth = 0;
    for (char *at = name ? strrchr(name, ')') : NULL; at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (!depth) {
            *at = '\0';
            break;
        }
    }
    return name;
}

static void add_call(struct json_object *calls, const struct gf_stack_entry *entry,
                     struct call call)
{
    struct json_object *object = gf_json_object();
    char *name = cxx_name(call.function);
    gf_json_add_text(object, "function", if_utf8(name ? name : call.function));
    free(name);
    name = call.type ? __cxa_demangle(call.type, NULL, NULL, NULL) : NULL;
    gf_json_add_text(object, "class", if_utf8(name));
    free(name);
    gf_json_add_text(object, "file", if_utf8(call.file));
    gf_json_add_integer(object, "line", call.line > 0 ? call.line : GF_ABSENT);
    gf_json_add_text(object, "module", entry->module);
    gf_json_add_integer(object, "offset", (int64_t)entry->offset);
    json_object_array_add(calls, object);
}

static Dwarf_Word attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute found;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(die, name, &found), &value);
    return value;
}

/* A linkage name has the class and the namespace in it. */
static const char *function_name(Dwarf_Die *function)
{
    Dwarf_Attribute found;
    const char *name = dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &found));
    return name ? name : dwarf_diename(function);
}

/* Where the function that `inlined` is a copy of was called. */
static struct call caller_of(Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(unit, &files, NULL);
    return (struct call){
        .file = dwarf_filesrc(files, attribute(inlined, DW_AT_call_file), NULL, NULL),
        .line = (int)attribute(inlined, DW_AT_call_line),
    };
}

/* dwfl_module_addrdie() needs .debug_aranges, which clang does not write. */
static Dwarf_Die *unit_at(Dwfl_Module *elf, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = NULL;
    do
        unit = dwfl_module_nextcu(elf, unit, bias);
    while (unit && dwarf_haspc(unit, address - *bias) <= 0);
    return unit;
}

/* The scopes that hold the address, innermost first, as they lie in the code. */
static int scopes_at(Dwarf_Die *unit, Dwarf_Addr address, Dwarf_Die **scopes)
{
    Dwarf_Die *lexical = NULL;
    int count =
        dwarf_getscopes(unit, address, &lexical) > 0 ? dwarf_getscopes_die(lexical, scopes) : 0;
    free(lexical);
    return count;
}

static const char *type_at(struct module *module, Dwarf_Addr address)
{
    Dwarf_Addr bias;
    Elf *elf = dwfl_module_getelf(module->elf, &bias);
    if (elf && !module->classes)
        module->classes = gf_classes_create(elf);
    return elf ? gf_classes_find(module->classes, address - bias) : NULL;
}

static void add_calls_at(struct json_object *calls, const struct gf_stack_entry *entry,
                         struct module *module, Dwarf_Addr address)
{
    Dwfl_Module *elf = module->elf;
    struct call call = {0};
    Dwarf_Addr bias;
    Dwarf_Die *unit = unit_at(elf, address, &bias), *scopes = NULL;
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    if (line) {
        call.file = dwarf_linesrc(line, NULL, NULL);
        dwarf_lineno(line, &call.line);
    }
    int count = unit ? scopes_at(unit, address - bias, &scopes) : 0;
    for (int i = 0; i < count && !call.function; i++) {
        int tag = dwarf_tag(&scopes[i]);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            call.function = function_name(&scopes[i]);
        if (tag == DW_TAG_inlined_subroutine) {
            add_call(calls, entry, call);
            call = caller_of(unit, &scopes[i]);
        }
    }
    free(scopes);

    /* Past the end of a symbol lies a function that was stripped, not that symbol. */
    GElf_Off offset;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(elf, address, &offset, &symbol, NULL, NULL, NULL);
    if (!call.function && name && offset < symbol.st_size)
        call.function = name;
    if (!call.function)
        call.type = type_at(module, address);
    add_call(calls, entry, call);
}

/* Finding a symbol takes a walk through all of them, and stacks share most of their addresses. */
static struct json_object *calls_at(struct gf_sites *sites, const struct gf_stack_entry *entry)
{
    const char *path = entry->module, *build_id = entry->build_id ? entry->build_id : "";
    uint64_t key = gf_hash_text(gf_hash_text(GF_HASH_SEED, path ? path : ""), build_id);
    if (sites->addresses.count == MAX_REMEMBERED_ADDRESSES)
        forget(&sites->addresses);
    struct json_object **calls =
        gf_need(gf_map_insert(&sites->addresses, gf_hash_number(key, entry->offset)));
    if (*calls)
        return *calls;
    *calls = gf_json_array();
    int64_t offset = (int64_t)entry->offset;
    struct module *module = path ? module_for(sites, path, build_id) : NULL;
    /* A return address is past its call, by one byte more if it has Thumb's low bit. */
    if (module && offset >= 2)
        add_calls_at(*calls, entry, module, offset - 2);
    else
        add_call(*calls, entry, (struct call){0});
    return *calls;
}

static struct json_object *resolve(struct gf_sites *sites, const struct gf_site_record *site)
{
    struct json_object *calls = gf_json_array();
    for (size_t i = 0; site && i < GF_MIN(site->depth, MAX_DEPTH); i++) {
        const struct gf_stack_entry *entry = &site->stack[i];
        const char *path = entry->module;
        /* From here on, it is the code that starts a program or a thread. */
        if (i && path && strstr(path, "/libc.so"))
            break;
        struct json_object *here = calls_at(sites, entry);
        for (size_t j = 0; j < gf_json_length(here); j++)
            json_object_array_add(calls, json_object_get(json_object_array_get_idx(here, j)));
    }
    return calls;
}

struct json_object *gf_sites_resolve(struct gf_sites *sites, const struct gf_site_record *site)
{
    if (sites->stacks.count == MAX_REMEMBERED_STACKS)
        forget(&sites->stacks);
    struct json_object **calls = gf_need(gf_map_insert(&sites->stacks, (uintptr_t)site));
    if (!*calls)
        *calls = resolve(sites, site);
    return json_object_get(*calls);
}
